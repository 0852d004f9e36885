"""From interviews to what a quicker route would gain. Run it in the folder that `tripcast demo` wrote."""

import tripcast

model = tripcast.choice.fit("interviews.csv", attributes=["time", "congestion", "environment"], segment="mode")
print(model.what_if("interviews.csv", change="B:time=-20%").to_pandas())
