#ifdef _WIN32

#include <windows.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "git/file.h"
#include "git/findings.h"

namespace git {
namespace {

HANDLE AsHandle(intptr_t handle) { return reinterpret_cast<HANDLE>(handle); }

OVERLAPPED Position(uint64_t offset) {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return position;
}

}  // namespace

File::File(std::string path, Mode mode) : path_(std::move(path)) {
  const std::filesystem::path wide(std::u8string(path_.begin(), path_.end()));
  const bool reading = mode == Mode::kRead;
  const HANDLE handle = CreateFileW(
      wide.c_str(), reading ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE,
      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
      reading ? OPEN_EXISTING : CREATE_NEW,
      mode == Mode::kScratch ? FILE_FLAG_DELETE_ON_CLOSE : FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle == INVALID_HANDLE_VALUE) Fail(reading ? "open" : "create");
  LARGE_INTEGER size;
  if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileSizeEx(handle, &size)) {
    CloseHandle(handle);
    throw FileFault{Kind::kUnchecked, "this is not a regular file", path_};
  }
  handle_ = reinterpret_cast<intptr_t>(handle);
  size_ = size.QuadPart;
}

File::~File() { CloseHandle(AsHandle(handle_)); }

int64_t File::ReadSome(uint64_t offset, std::span<uint8_t> into) const {
  OVERLAPPED position = Position(offset);
  DWORD count = 0;
  const auto wanted = static_cast<DWORD>(into.size());
  if (ReadFile(AsHandle(handle_), into.data(), wanted, &count, &position)) return count;
  return GetLastError() == ERROR_HANDLE_EOF ? 0 : -1;
}

int64_t File::WriteSome(uint64_t offset, Bytes from) const {
  OVERLAPPED position = Position(offset);
  DWORD count = 0;
  const auto wanted = static_cast<DWORD>(from.size());
  if (WriteFile(AsHandle(handle_), from.data(), wanted, &count, &position)) return count;
  return -1;
}

void File::Sync() const {
  if (!FlushFileBuffers(AsHandle(handle_))) Fail("write");
}

void File::Fail(const char *action) const {
  const DWORD error = GetLastError();
  const bool gone = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND;
  const std::string reason = std::system_category().message(static_cast<int>(error));
  throw FileFault{gone ? Kind::kVanished : Kind::kUnchecked,
                  std::string("cannot ") + action + " the file: " + reason, path_};
}

}  // namespace git

#endif
