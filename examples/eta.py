"""From bus positions to forecasts of the last evening. Run it in the folder that `tripcast demo` wrote."""

import pandas

import tripcast

arrivals = tripcast.eta.arrivals("positions.csv", gtfs="gtfs").to_pandas()
model = tripcast.eta.fit(arrivals[arrivals.service_date < pandas.Timestamp("2025-03-06").date()], gtfs="gtfs")
print(model.predict(arrivals, from_="2025-03-06T20:00").to_pandas())
