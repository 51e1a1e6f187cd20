// threads PACK...
//
// Takes sound packs through all that the reader's threads share, for ThreadSanitizer to watch. Node
// is left out, since the sanitizer cannot see how its own threads keep in step.
#include <thread>

#include "fuzz.h"
#include "git/tasks/tasks.h"
#include "git/walks/reachability.h"

namespace {

git::Settings SettingsWith(uint64_t memory) {
  git::Settings settings = fuzz::DefaultSettings();
  settings.threads = 6;
  settings.memory = memory;
  settings.max_objects = settings.max_object_size = settings.max_delta_size = git::kGiB;
  settings.max_expanded_size = 0;
  return settings;
}

// Returns whether nothing was found.
bool Check(git::Session &session, git::PackFiles files, const git::NewIndex &new_index = {}) {
  git::ObjectTable table;
  git::Findings findings;
  files.table = &table;
  git::CheckPack(session, files, new_index, findings);
  return findings.empty();
}

// Each fork lacks its last tip, so it walks from every object, and tells the others what it learns.
void WalkForks(const std::string &path, uint64_t memory) {
  git::Session session(SettingsWith(memory));
  git::ObjectTable pool;
  git::Findings findings;
  git::CheckPack(session, {path, 0, std::nullopt, "", &pool}, {}, findings);
  std::vector<std::thread> forks;
  for (int i = 0; i < 4; i++) {
    forks.emplace_back([&] {
      const git::ObjectTable own;
      git::History history{{&own, &pool}};
      pool.ForEach([&](const git::Record &record) { history.tips.push_back({record.id}); });
      history.asked = {history.tips.front().id, git::Id{}};
      history.ref_count = history.tips.size();
      history.tips.push_back({git::Id{}});
      git::Session walker(SettingsWith(memory));
      git::Needs needs;
      git::FindNeeds(walker, history, needs, findings);
      assert(needs.listed.size() == 3);
    });
  }
  for (std::thread &fork : forks) fork.join();
  assert(findings.empty());
}

void Exercise(const std::string &path, uint64_t memory) {
  const fuzz::TemporaryFile index(".idx");
  git::Session session(SettingsWith(memory));
  assert(Check(session, {path, 0, std::nullopt, ""}, {index.path}));
  assert(Check(session, {path, 0, std::nullopt, index.path}));

  const git::File file(path, git::File::Mode::kRead);
  fuzz::Buffer bytes(file.size());
  file.Read(0, bytes);
  for (size_t at = 100; at < bytes.size(); at += bytes.size() / 40) bytes[at] ^= 1;
  const fuzz::TemporaryFile damaged(".pack", bytes);
  assert(!Check(session, {damaged.path, 0, std::nullopt, ""}));
  assert(!Check(session, {damaged.path, 0, std::nullopt, index.path}));

  WalkForks(path, memory);

  git::Session cancelled(SettingsWith(memory));
  std::thread canceller([&cancelled] {
    while (cancelled.progress.objects < 20) std::this_thread::yield();
    cancelled.Cancel();
  });
  try {
    Check(cancelled, {path, 0, std::nullopt, ""});
  } catch (const git::Cancelled &) {
  }
  canceller.join();
}

}  // namespace

int main(int count, char **arguments) {
  for (int i = 1; i < count; i++) {
    for (const uint64_t memory : {git::kMiB, 160 * git::kMiB}) Exercise(arguments[i], memory);
  }
  return count < 2;
}
