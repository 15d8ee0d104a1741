#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "testing/device.h"

namespace {

std::vector<float> Softmax(const std::vector<float>& row) {
  DeviceArray<half> input(row);
  DeviceArray<half> output(row.size());
  softmax<<<1, 1>>>(input.data(), output.data(), row.size());
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  return output.ToFloats();
}

float Sum(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0f);
}

// exp(12) is already past the largest half.
TEST(Softmax, LargeLogitsStayFinite) {
  const auto result = Softmax({12.0f, 60.0f, 61.0f});
  for (float value : result) EXPECT_TRUE(std::isfinite(value));
  EXPECT_NEAR(result[2], 0.731f, 1e-3f);
}

TEST(Softmax, AShiftChangesNothing) {
  const auto low = Softmax({1.0f, 2.0f, 3.0f});
  const auto high = Softmax({1001.0f, 1002.0f, 1003.0f});
  for (size_t i = 0; i < low.size(); ++i) EXPECT_NEAR(low[i], high[i], 1e-3f);
}

// A half stops counting at 2048.
TEST(Softmax, ALongRowSumsToOne) {
  EXPECT_NEAR(Sum(Softmax(std::vector<float>(32768, 0.0f))), 1.0f, 1e-2f);
}

}  // namespace
