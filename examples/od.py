"""From GPS traces to an hourly matrix. Run it in the folder that `tripcast demo` wrote."""

import tripcast

trips = tripcast.od.trips("gps.csv", zones="zones.geojson")
probe = tripcast.od.matrix(trips, days="weekdays")
model = tripcast.od.fit("survey.csv", zones="zones.geojson", probe=probe, sensors="loops.csv")
matrix = model.predict(zones="zones.geojson", probe=probe, sensors="loops.csv").to_pandas()
print(matrix.groupby("hour").trips.sum().round())
