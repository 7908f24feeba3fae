// The bytes go to a draft, which is renamed once it is whole. On Linux the draft has no name until
// then, so a killed process leaves nothing. Elsewhere the next save in the folder removes it. A
// writer locks its draft to show that it is alive, as python/sampan/_files/atomic.py does.
#include "files/atomic_write.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <string>

namespace sampan {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr const char* kSuffix = ".saving";
/// Keeps a save quick in a folder of very many files.
constexpr int kMaxScanned = 4096;

File open_file(const fs::path& path, const char* mode) {
  return {std::fopen(path.c_str(), mode), std::fclose};
}

bool is_draft(const fs::path& path) {
  const std::string stem = path.stem().string();
  return path.extension() == kSuffix && stem.size() > 1 && stem[0] == '.' &&
         stem.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
}

void remove_abandoned_drafts(const fs::path& folder) {
  std::error_code ignored;
  fs::directory_iterator entry(folder, ignored);
  for (int i = 0; i < kMaxScanned && entry != fs::end(entry); ++i, entry.increment(ignored)) {
    if (!is_draft(entry->path()) || !entry->is_regular_file(ignored)) continue;
    const File file = open_file(entry->path(), "rb");
    if (file && flock(fileno(file.get()), LOCK_SH | LOCK_NB) == 0) fs::remove(*entry, ignored);
  }
}

void lock_and_write(const File& file, const WriteContent& content) {
  if (file) flock(fileno(file.get()), LOCK_EX);
  if (!file || !content(file.get()) || std::fflush(file.get()) != 0 ||
      fsync(fileno(file.get())) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

/// Writes a file with no name, and then names it `draft`. Gives null where that cannot be done.
File write_unnamed([[maybe_unused]] const fs::path& draft,
                   [[maybe_unused]] const WriteContent& content) {
#ifdef __linux__
  const int descriptor = open(draft.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor >= 0) {
    File file(fdopen(descriptor, "wb"), std::fclose);
    lock_and_write(file, content);
    const std::string self = "/proc/self/fd/" + std::to_string(descriptor);
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0)
      return file;
  }
#endif
  return {nullptr, std::fclose};
}

}  // namespace

void write_atomically(const fs::path& target, const WriteContent& content) {
  const fs::path folder = target.parent_path();
  remove_abandoned_drafts(folder);
  const fs::path draft = folder / ("." + std::to_string(std::random_device()()) + kSuffix);
  try {
    File file = write_unnamed(draft, content);
    // Another save may remove a named draft in the moment before it is locked.
    while (!file || !fs::exists(draft)) {
      file = open_file(draft, "wbx");
      lock_and_write(file, content);
    }
    if (const fs::file_status old = fs::status(target); fs::exists(old)) {
      fs::permissions(draft, old.permissions());
    }
    fs::rename(draft, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

}  // namespace sampan
