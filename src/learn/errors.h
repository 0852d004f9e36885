#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace tripcast::learn {

// Sums from which the usual measures of error follow. A measure that is undefined for the data is NaN.
class error_sums {
 public:
  void add(double truth, double estimate) {
    ++count_;
    truth_ += truth;
    truth_squares_ += truth * truth;
    estimate_ += estimate;
    absolute_ += std::abs(estimate - truth);
    squared_ += (estimate - truth) * (estimate - truth);
    if (truth > 0) ++positive_, relative_ += std::abs(estimate - truth) / truth;
  }
  // Cases in which both are zero.
  void add_zeros(double count) { count_ += count; }

  double count() const { return count_; }
  double rmse() const { return std::sqrt(ratio(squared_, count_)); }
  double r2() const { return 1 - ratio(squared_, truth_squares_ - truth_ * ratio(truth_, count_)); }
  // Per cent, over the cases whose truth is above zero.
  double mape() const { return 100 * ratio(relative_, positive_); }
  double wmape() const { return 100 * ratio(absolute_, truth_); }
  // The common part of commuters: twice the sum of the smaller of the two, over both totals.
  double cpc() const { return std::max(1 - ratio(absolute_, truth_ + estimate_), 0.0); }

 private:
  static double ratio(double a, double b) { return b > 0 ? a / b : std::nan(""); }

  double count_ = 0, positive_ = 0, truth_ = 0, truth_squares_ = 0, estimate_ = 0;
  double absolute_ = 0, squared_ = 0, relative_ = 0;
};

}  // namespace tripcast::learn
