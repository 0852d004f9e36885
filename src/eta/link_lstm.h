#pragma once

#include "eta/forecaster.h"
#include "learn/lstm.h"

namespace tripcast::eta {

// `x` is the batch's inputs, standardised. The net gives each link's excess over its usual time.
learn::lstm train_lstm(replayed const& data, learn::input_matrix const& x, run_context const& context);
std::vector<float> lstm_excess(learn::lstm const& net, forecast_batch const& batch, learn::input_matrix const& x);

}  // namespace tripcast::eta
