//===- InternTableTest.cpp - Numbers by runs of words ---------------------===//

#include "binary/InternTable.h"

#include <gtest/gtest.h>

namespace spvflow::binary {
namespace {

TEST(InternTable, KeepsEachKeyAsItGrows) {
  InternTable table;
  for (uint32_t i = 1; i <= 5000; ++i) {
    uint32_t &number = table.findOrAdd(std::array{i % 7, i / 7});
    ASSERT_EQ(number, 0U);
    number = i;
  }
  for (uint32_t i = 1; i <= 5000; ++i)
    ASSERT_EQ(table.findOrAdd(std::array{i % 7}, std::array{i / 7}), i);
}

TEST(InternTable, TellsApartKeysWithOneHash) {
  InternTable table;
  // Zeros of any length hash to zero.
  for (uint32_t size = 1; size <= 100; ++size)
    table.findOrAdd(std::vector<uint32_t>(size)) = size;
  for (uint32_t size = 1; size <= 100; ++size)
    EXPECT_EQ(table.findOrAdd(std::vector<uint32_t>(size)), size);
}

} // namespace
} // namespace spvflow::binary
