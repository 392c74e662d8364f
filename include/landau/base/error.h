#pragma once

#include <sstream>
#include <stdexcept>

namespace Landau
{
/// Bad input, a bad file or a failed solve. The message names the cause.
class Error : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/// Throws an Error whose message is @p parts, streamed one after the other.
template <class... Parts>
[[noreturn]] void fail(const Parts &...parts)
{
  std::ostringstream message;
  (message << ... << parts);
  throw Error(message.str());
}

/// Calls fail() unless @p condition holds.
template <class... Parts>
void require(const bool condition, const Parts &...parts)
{
  if (!condition)
    fail(parts...);
}
} // namespace Landau
