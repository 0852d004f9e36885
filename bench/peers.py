"""The same work in the libraries that analysts use now."""

import time
from datetime import timedelta
from pathlib import Path


def torch_rows_per_second() -> tuple[float, float]:
    """For training and for predicting with the 21-500-500-200-1 network, each at its best batch size."""
    import torch

    torch.set_flush_denormal(True)
    layers = [torch.nn.Linear(a, b) for a, b in ((21, 500), (500, 500), (500, 200), (200, 1))]
    net = torch.nn.Sequential(*[part for layer in layers for part in (layer, torch.nn.ReLU())][:-1])
    optimiser = torch.optim.Adam(net.parameters(), fused=True)

    def rate(batch: int, trains: bool) -> float:
        x, y = torch.randn(batch, 21), torch.randn(batch, 1)
        rows, began = 0, time.perf_counter()
        while time.perf_counter() - began < 1:
            with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
                torch.set_grad_enabled(trains)
                outputs = net(x)
            if trains:
                optimiser.zero_grad()
                torch.nn.functional.mse_loss(outputs.float(), y).backward()
                optimiser.step()
            rows += batch
        return rows / (time.perf_counter() - began)

    batches = (256, 1024, 4096)
    return max(rate(batch, True) for batch in batches), max(rate(batch, False) for batch in batches)


def torch_lstm_milliseconds(batch: int) -> float:
    """For 32 inputs, 64 hidden units, an output a step and 30 steps."""
    import torch

    least, threads = float("inf"), torch.get_num_threads()
    for kind in (torch.float32, torch.bfloat16):
        lstm, head = torch.nn.LSTM(32, 64).to(kind), torch.nn.Linear(64, 1).to(kind)
        x = torch.full((30, batch, 32), 0.1, dtype=kind)
        for count in (1, threads):
            torch.set_num_threads(count)
            with torch.inference_mode():
                for _ in range(200):
                    began = time.perf_counter()
                    head(lstm(x)[0])
                    least = min(least, time.perf_counter() - began)
    return 1000 * least


def movingpandas_seconds(files: list[Path]) -> float:
    """To read the fixes and find stays of ten minutes within a radius of 200 m, on every core."""
    import os

    import movingpandas
    import pandas

    began = time.perf_counter()
    fixes = pandas.concat([pandas.read_parquet(file) for file in files])
    traces = movingpandas.TrajectoryCollection(fixes, "device", t="time", x="lon", y="lat")
    detector = movingpandas.TrajectoryStopDetector(traces, n_processes=os.cpu_count())
    detector.get_stop_time_ranges(max_diameter=400, min_duration=timedelta(minutes=10))
    return time.perf_counter() - began
