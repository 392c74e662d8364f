#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace Landau
{
/// Values that are made at first use, by whichever thread asks first.
template <class Key, class Value>
class SharedCache
{
public:
  /// make() returns a pointer to a new value. It runs alongside those for other keys.
  template <class Make>
  std::shared_ptr<const Value> get(const Key &key, const Make &make)
  {
    std::unique_lock lock(mutex);
    std::shared_ptr<Entry> &slot = entries[key];
    if (!slot)
      slot = std::make_shared<Entry>();
    const std::shared_ptr<Entry> entry = slot;
    lock.unlock();

    const std::lock_guard making(entry->mutex);
    if (!entry->value)
      entry->value = make();
    return entry->value;
  }

  /// Values live on with those who hold them.
  void clear()
  {
    const std::lock_guard lock(mutex);
    entries.clear();
  }

private:
  struct Entry
  {
    std::mutex mutex;
    std::shared_ptr<const Value> value;
  };

  std::mutex mutex;
  std::map<Key, std::shared_ptr<Entry>> entries;
};
} // namespace Landau
