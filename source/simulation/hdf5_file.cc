#include <landau/base/error.h>
#include <landau/simulation/hdf5_file.h>

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <type_traits>
#include <utility>

namespace Landau
{
namespace
{
static_assert(std::is_same_v<hid_t, std::int64_t>, "Landau needs HDF5 1.10 or later.");

using Shape = Hdf5Group::Shape;

/// Closes an HDF5 identifier of any kind.
class Handle
{
public:
  explicit Handle(const hid_t id) : id(id) {}
  Handle(const Handle &) = delete;
  Handle &operator=(const Handle &) = delete;
  ~Handle() { H5Idec_ref(id); }

  operator hid_t() const { return id; }

private:
  hid_t id;
};

/// One task on a file. While it lives HDF5 prints nothing, and check() turns failures into Errors.
class Task
{
public:
  Task(const char *verb, const std::string &object)
      : failure(std::string("Cannot ") + verb + " " + object + ": ")
  {
    H5Eget_auto2(H5E_DEFAULT, &printer, &printer_data);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Task(const Task &) = delete;
  Task &operator=(const Task &) = delete;
  ~Task() { H5Eset_auto2(H5E_DEFAULT, printer, printer_data); }

  template <class Result>
  Result check(const Result result) const
  {
    if (result < 0)
      fail(failure, innermost_cause(), ".");
    return result;
  }

  Handle own(const hid_t id) const { return Handle(check(id)); }

  template <class... Parts>
  void require(const bool condition, const Parts &...cause) const
  {
    Landau::require(condition, failure, cause..., ".");
  }

private:
  static std::string innermost_cause()
  {
    std::string cause;
    const auto keep_first = [](unsigned, const H5E_error2_t *error, void *text) {
      *static_cast<std::string *>(text) = error->desc;
      return H5_ITER_STOP;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
    // HDF5 buries the operating system's message among addresses and offsets.
    const std::string marker = "error message = '";
    if (const std::size_t start = cause.find(marker); start != std::string::npos) {
      cause.erase(0, start + marker.size());
      cause.erase(std::min(cause.find('\''), cause.size()));
    }
    return cause;
  }

  std::string failure;
  H5E_auto2_t printer = nullptr;
  void *printer_data = nullptr;
};

template <class T>
hid_t native_type()
{
  if constexpr (std::is_same_v<T, int>)
    return H5T_NATIVE_INT;
  else if constexpr (std::is_same_v<T, std::int64_t>)
    return H5T_NATIVE_INT64;
  else
    return H5T_NATIVE_DOUBLE;
}

std::size_t n_entries(const Shape &shape)
{
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

Handle make_space(const Task &task, const Shape &shape)
{
  const std::vector<hsize_t> extents(shape.begin(), shape.end());
  return task.own(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
}

/// A dataset that is open for the length of one task.
class Dataset
{
public:
  Dataset(const Task &task, const hid_t file, const std::string &path)
      : task(task), id(task.own(H5Dopen2(file, path.c_str(), H5P_DEFAULT)))
  {
  }

  Dataset(const Task &task, const hid_t file, const std::string &path, const hid_t type,
          const Shape &shape)
      : task(task), id(task.own(H5Dcreate2(file, path.c_str(), type, make_space(task, shape),
                                           H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)))
  {
  }

  Handle stored_type() const { return task.own(H5Dget_type(id)); }

  Shape shape() const
  {
    const Handle space = task.own(H5Dget_space(id));
    std::vector<hsize_t> extents(task.check(H5Sget_simple_extent_ndims(space)));
    task.check(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
    return {extents.begin(), extents.end()};
  }

  /// Selects the rows that @p n_values entries fill.
  Handle select_rows(const std::size_t first_row, const std::size_t n_values) const
  {
    const Shape extents = shape();
    task.require(extents.size() == 2 && extents[1] > 0, "it is not a matrix");
    task.require(n_values % extents[1] == 0, n_values, " values do not fill rows of ", extents[1]);
    const std::array<hsize_t, 2> start = {first_row, 0};
    const std::array<hsize_t, 2> count = {n_values / extents[1], extents[1]};
    task.require(first_row + count[0] <= extents[0], "it has ", extents[0], " rows, not ",
                 first_row + count[0]);
    const Handle space = task.own(H5Dget_space(id));
    task.check(
        H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    return task.own(H5Scopy(space));
  }

  void write(const hid_t type, const void *values, const std::size_t n_values,
             const hid_t selection = H5S_ALL) const
  {
    task.check(H5Dwrite(id, type, make_space(task, {n_values}), selection, H5P_DEFAULT, values));
  }

  void read(const hid_t type, void *values, const std::size_t n_values,
            const hid_t selection = H5S_ALL) const
  {
    task.require(H5Tget_class(stored_type()) == H5Tget_class(type), "it holds another type");
    task.check(H5Dread(id, type, make_space(task, {n_values}), selection, H5P_DEFAULT, values));
  }

private:
  const Task &task;
  Handle id;
};

Handle string_type(const Task &task, const std::size_t size)
{
  const Handle type = task.own(H5Tcopy(H5T_C_S1));
  task.check(H5Tset_size(type, size));
  task.check(H5Tset_cset(type, H5T_CSET_UTF8));
  return task.own(H5Tcopy(type));
}

hid_t open_file(const std::filesystem::path &path, const Hdf5File::Mode mode)
{
  const bool is_new = mode == Hdf5File::Mode::create;
  const Task task(is_new ? "create" : "open", "the HDF5 file " + path.string());
  const unsigned access = mode == Hdf5File::Mode::read ? H5F_ACC_RDONLY : H5F_ACC_RDWR;
  // Buffered writes would fail only when their dataset closes, which HDF5 2 does not survive.
  const Handle properties = task.own(H5Pcreate(H5P_FILE_ACCESS));
  task.check(H5Pset_sieve_buf_size(properties, 0));
  return task.check(is_new ? H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, properties)
                           : H5Fopen(path.c_str(), access, properties));
}
} // namespace

Hdf5Group::Hdf5Group(const std::int64_t file, std::filesystem::path file_path, std::string prefix)
    : file(file), file_path(std::move(file_path)), prefix(std::move(prefix))
{
}

std::string Hdf5Group::describe(const std::string &name) const
{
  return prefix + name + " in " + file_path.string();
}

Hdf5Group Hdf5Group::create_group(const std::string &name) const
{
  const Task task("create", describe(name));
  task.own(H5Gcreate2(file, (prefix + name).c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  return {file, file_path, prefix + name + "/"};
}

Hdf5Group Hdf5Group::open_group(const std::string &name) const
{
  const Task task("open", describe(name));
  task.own(H5Gopen2(file, (prefix + name).c_str(), H5P_DEFAULT));
  return {file, file_path, prefix + name + "/"};
}

bool Hdf5Group::contains(const std::string &name) const
{
  const Task task("look for", describe(name));
  return task.check(H5Lexists(file, (prefix + name).c_str(), H5P_DEFAULT)) > 0;
}

template <class T>
void Hdf5Group::write_scalar(const std::string &name, const T value) const
{
  const Task task("write", describe(name));
  Dataset(task, file, prefix + name, native_type<T>(), {}).write(native_type<T>(), &value, 1);
}

template <class T>
T Hdf5Group::read_scalar(const std::string &name) const
{
  const Task task("read", describe(name));
  const Dataset dataset(task, file, prefix + name);
  task.require(dataset.shape().empty(), "it is not a single number");
  T value{};
  dataset.read(native_type<T>(), &value, 1);
  return value;
}

void Hdf5Group::write_string(const std::string &name, const std::string &text) const
{
  const Task task("write", describe(name));
  const Handle type = string_type(task, text.size() + 1);
  Dataset(task, file, prefix + name, type, {}).write(type, text.c_str(), 1);
}

std::string Hdf5Group::read_string(const std::string &name) const
{
  const Task task("read", describe(name));
  const Dataset dataset(task, file, prefix + name);
  std::vector<char> text(H5Tget_size(dataset.stored_type()) + 1);
  dataset.read(string_type(task, text.size()), text.data(), 1);
  return text.data();
}

template <class T>
void Hdf5Group::write_array(const std::string &name, const std::vector<T> &values,
                            const Shape &shape) const
{
  const Task task("write", describe(name));
  const Shape extents = shape.empty() ? Shape{values.size()} : shape;
  task.require(n_entries(extents) == values.size(), "its shape has ", n_entries(extents),
               " entries, but there are ", values.size(), " values");
  Dataset(task, file, prefix + name, native_type<T>(), extents)
      .write(native_type<T>(), values.data(), values.size());
}

template <class T>
std::vector<T> Hdf5Group::read_array(const std::string &name) const
{
  const Task task("read", describe(name));
  const Dataset dataset(task, file, prefix + name);
  std::vector<T> values(n_entries(dataset.shape()));
  dataset.read(native_type<T>(), values.data(), values.size());
  return values;
}

Shape Hdf5Group::shape(const std::string &name) const
{
  const Task task("read", describe(name));
  return Dataset(task, file, prefix + name).shape();
}

template <class T>
void Hdf5Group::create_matrix(const std::string &name, const std::size_t n_rows,
                              const std::size_t n_columns) const
{
  const Task task("create", describe(name));
  const Dataset created(task, file, prefix + name, native_type<T>(), {n_rows, n_columns});
}

template <class T>
void Hdf5Group::write_rows(const std::string &name, const std::size_t first_row,
                           const std::span<const T> values) const
{
  const Task task("write", describe(name));
  const Dataset dataset(task, file, prefix + name);
  dataset.write(native_type<T>(), values.data(), values.size(),
                dataset.select_rows(first_row, values.size()));
}

template <class T>
void Hdf5Group::read_rows(const std::string &name, const std::size_t first_row,
                          const std::span<T> values) const
{
  const Task task("read", describe(name));
  const Dataset dataset(task, file, prefix + name);
  dataset.read(native_type<T>(), values.data(), values.size(),
               dataset.select_rows(first_row, values.size()));
}

#define LANDAU_INSTANTIATE(T)                                                                      \
  template void Hdf5Group::write_scalar(const std::string &, T) const;                             \
  template T Hdf5Group::read_scalar(const std::string &) const;                                    \
  template void Hdf5Group::write_array(const std::string &, const std::vector<T> &, const Shape &) \
      const;                                                                                       \
  template std::vector<T> Hdf5Group::read_array(const std::string &) const;                        \
  template void Hdf5Group::create_matrix<T>(const std::string &, std::size_t, std::size_t) const;  \
  template void Hdf5Group::write_rows(const std::string &, std::size_t, std::span<const T>) const; \
  template void Hdf5Group::read_rows(const std::string &, std::size_t, std::span<T>) const;

LANDAU_INSTANTIATE(int)
LANDAU_INSTANTIATE(std::int64_t)
LANDAU_INSTANTIATE(double)

Hdf5File::Hdf5File(const std::filesystem::path &path, const Mode mode)
    : Hdf5Group(open_file(path, mode), path, "/")
{
}

Hdf5File::~Hdf5File()
{
  if (file != H5I_INVALID_HID) {
    const Task quiet("close", file_path.string());
    H5Fclose(file);
  }
}

void Hdf5File::close()
{
  const Task task("close", "the HDF5 file " + file_path.string());
  task.check(H5Fclose(std::exchange(file, H5I_INVALID_HID)));
}

void skip_hdf5_cleanup()
{
  H5dont_atexit();
  // Opened after MPI, it would also clean up when MPI ends.
  H5open();
}
} // namespace Landau
