#ifdef _WIN32

#include <windows.h>

#include <filesystem>

#include "git/files/file.h"

namespace git {
namespace {

HANDLE AsHandle(intptr_t handle) { return reinterpret_cast<HANDLE>(handle); }

OVERLAPPED Position(uint64_t offset) {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return position;
}

// Only in its \\?\ form may a path be longer than 260 characters, and that form must be absolute,
// with backslashes and without "..".
std::wstring LongForm(const std::string &path) {
  const std::filesystem::path wide(std::u8string(path.begin(), path.end()));
  std::wstring full(GetFullPathNameW(wide.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(
      GetFullPathNameW(wide.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

// A system error's text in UTF-8, which FormatMessageA cannot give, without its closing ".\r\n".
std::string Describe(DWORD error) {
  wchar_t text[512];
  std::wstring_view reason(
      text, FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                           error, 0, text, ARRAYSIZE(text), nullptr));
  if (reason.empty()) return "error " + std::to_string(error);
  reason = reason.substr(0, reason.find_last_not_of(L". \r\n") + 1);
  const std::u8string utf8 = std::filesystem::path(reason).u8string();
  return {utf8.begin(), utf8.end()};
}

}  // namespace

File::File(std::string path, Mode mode) : path_(std::move(path)) {
  const std::wstring wide = LongForm(path_);
  const bool is_new = mode == Mode::kCreate || mode == Mode::kScratch;
  // "Backup semantics" let a folder open, so that it is refused below as not a regular file.
  const HANDLE handle = CreateFileW(
      wide.c_str(), mode == Mode::kRead ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE,
      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
      is_new ? CREATE_NEW : OPEN_EXISTING,
      mode == Mode::kScratch ? FILE_FLAG_DELETE_ON_CLOSE : FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (handle == INVALID_HANDLE_VALUE) Fail(is_new ? "create" : "open");
  FILE_STANDARD_INFO facts;
  if (GetFileType(handle) != FILE_TYPE_DISK ||
      !GetFileInformationByHandleEx(handle, FileStandardInfo, &facts, sizeof facts) ||
      facts.Directory) {
    CloseHandle(handle);
    throw FileFault{Kind::kUnchecked, "this is not a regular file", path_};
  }
  handle_ = reinterpret_cast<intptr_t>(handle);
  size_ = facts.EndOfFile.QuadPart;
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
  throw FileFault{gone ? Kind::kVanished : Kind::kUnchecked,
                  std::string("cannot ") + action + " the file: " + Describe(error), path_};
}

}  // namespace git

#endif
