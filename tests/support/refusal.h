#pragma once

#include <gmock/gmock.h>

#include <landau/base/error.h>

namespace Landau::Testing
{
/// Matches a call that throws an Error whose message holds @p reason.
inline auto is_refused_for(const std::string &reason)
{
  return testing::ThrowsMessage<Error>(testing::HasSubstr(reason));
}
} // namespace Landau::Testing
