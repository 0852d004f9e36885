"""From entry taps to flows, and the next slots' forecast. Run it in the folder that `tripcast demo` wrote."""

import polars

import tripcast

trips = tripcast.metro.chain(polars.read_csv("taps.csv"), stations="stations.csv", flows=True)
print(trips.summary["finding"])
print(trips.tables["flows"].to_polars())
model = tripcast.metro.fit("metro_flows.csv")
print(model.predict("metro_flows.csv").to_polars())
