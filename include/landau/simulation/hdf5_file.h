#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace Landau
{
/// A named place in an Hdf5File, which must outlive it.
///
/// The type T of numbers is int, std::int64_t or double. Arrays are stored with the last index
/// running fastest. Every failure throws an Error that names the file and the object.
class Hdf5Group
{
public:
  /// The extents of an array; empty for a scalar.
  using Shape = std::vector<std::size_t>;

  Hdf5Group create_group(const std::string &name) const;
  Hdf5Group open_group(const std::string &name) const;

  /// Whether this group has a member called @p name.
  bool contains(const std::string &name) const;

  template <class T>
  void write_scalar(const std::string &name, T value) const;

  template <class T>
  T read_scalar(const std::string &name) const;

  void write_string(const std::string &name, const std::string &text) const;
  std::string read_string(const std::string &name) const;

  /// Writes @p values with the given @p shape, or as a vector if there is none.
  template <class T>
  void write_array(const std::string &name, const std::vector<T> &values,
                   const Shape &shape = {}) const;

  /// All entries of an array of any shape.
  template <class T>
  std::vector<T> read_array(const std::string &name) const;

  Shape shape(const std::string &name) const;

  /// Creates a matrix to be filled piece by piece with write_rows().
  template <class T>
  void create_matrix(const std::string &name, std::size_t n_rows, std::size_t n_columns) const;

  /// Writes as many whole rows of a matrix as @p values holds, starting at @p first_row.
  template <class T>
  void write_rows(const std::string &name, std::size_t first_row, std::span<const T> values) const;

  /// Reads as many whole rows of a matrix as @p values holds, starting at @p first_row.
  template <class T>
  void read_rows(const std::string &name, std::size_t first_row, std::span<T> values) const;

  /// Names a member of this group, and the file, for use in a message.
  std::string describe(const std::string &name) const;

protected:
  Hdf5Group(std::int64_t file, std::filesystem::path file_path, std::string prefix);

  /// HDF5's identifier of the file.
  std::int64_t file;
  std::filesystem::path file_path;

private:
  /// The path of this group inside the file, with a closing slash.
  std::string prefix;
};

/// An HDF5 file that one process has open, and its root group.
class Hdf5File : public Hdf5Group
{
public:
  enum class Mode
  {
    read,
    /// Replaces a file of the same name.
    create,
    /// Reads and writes a file that exists.
    update
  };

  Hdf5File(const std::filesystem::path &path, Mode mode);
  Hdf5File(const Hdf5File &) = delete;
  Hdf5File &operator=(const Hdf5File &) = delete;
  ~Hdf5File();

  /// A writer calls this, since the destructor cannot report that the last bytes were lost.
  void close();
};

/// Call first in a program that closes all its files. HDF5 1.10 would crash at exit over one that a
/// full disk kept it from closing.
void skip_hdf5_cleanup();
} // namespace Landau
