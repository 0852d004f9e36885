"""Every detector's first week of the year. Run it in the folder that `tripcast demo` wrote."""

import pandas

import tripcast

counts = pandas.read_csv("counts.csv", parse_dates=["time"], dtype={"sensor": str})
model = tripcast.counts.fit(counts, holidays="DE-NW")
print(model.predict(from_="2025-01-01", to="2025-01-07").to_pandas())
