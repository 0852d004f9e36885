"""What a flyover does to the morning's traffic. Run it in the folder that `tripcast demo` wrote."""

import tripcast

flows = tripcast.assign("roads", "matrix.csv", hour=8, zones="zones.geojson", new_network="roads/flyover.csv")
print(flows.summary["finding"])
print(flows.to_pandas().nlargest(5, "change"))
