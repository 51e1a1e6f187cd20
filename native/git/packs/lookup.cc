#include "git/packs/lookup.h"

#include <set>

#include "git/objects/delta.h"
#include "git/objects/loose.h"

namespace git {

Place Lookup::Locate(const Id &id) {
  const std::optional<Place> place = find_(id);
  if (!place) throw Fault{Kind::kUnchecked, "an object or a delta's base is not to be found"};
  return *place;
}

Lookup::OpenPack &Lookup::Open(const Container &pack) {
  // Many walks may run at once, in a process that is allowed 256 open files.
  constexpr size_t kMostOpenPacks = 8;
  if (open_.size() == kMostOpenPacks && !open_.contains(&pack)) open_.clear();
  return open_.try_emplace(&pack, pack.path).first->second;
}

SharedObject Lookup::Read(const Id &id, Place place) {
  if (place.container->is_loose) return ReadLoose(*place.container, id);
  if (SharedObject object = Recall(place)) return object;
  Entry entry{place.offset};
  return Read(*place.container, entry);
}

SharedObject Lookup::ReadLoose(const Container &folder, const Id &id) {
  const File file(LoosePath(folder.path, id.Hex(folder.format)), File::Mode::kRead);
  LooseObject object(worker_, file);
  meter_(object.size());
  return std::make_shared<Object>(Object{object.Materialize(worker_), object.type()});
}

SharedObject Lookup::Read(const Container &pack, Entry &entry) {
  std::deque<Step> chain = {{&pack, entry}};
  SharedObject object;
  try {
    object = Descend(chain);
    for (auto step = chain.rbegin(); step != chain.rend(); ++step) {
      object = Build(*step, object.get());
      Remember(step->place(), object);
    }
  } catch (const Fault &) {
    entry = chain.front().entry;
    throw;
  }
  entry = chain.front().entry;
  return object;
}

// Adds the base of the chain's last entry, and so on. Returns the base at hand that ends the chain,
// or null if it ends in a whole object.
SharedObject Lookup::Descend(std::deque<Step> &chain) {
  std::set<Place> ref_bases;
  for (;;) {
    worker_.session.ThrowIfCancelled();
    auto &[pack, entry] = chain.back();
    OpenPack &open = Open(*pack);
    ReadHeader(open.window, entry, open.file.size(), pack->format);
    meter_(entry.size);
    if (!IsDelta(entry.type)) return nullptr;
    Place base{pack, entry.base_offset};
    if (entry.type == Type::kRefDelta) {
      base = Locate(entry.id);
      if (base.container->is_loose) return ReadLoose(*base.container, entry.id);
      if (!ref_bases.insert(base).second) ThrowCorrupt("the deltas form a cycle");
    }
    if (SharedObject object = Recall(base)) return object;
    chain.push_back({base.container, Entry{base.offset}});
  }
}

SharedObject Lookup::Build(Step &step, const Object *base) {
  OpenPack &open = Open(*step.pack);
  Content data = EntryData(worker_, open.window, step.entry, open.file.size()).Materialize(worker_);
  if (!base) return std::make_shared<Object>(Object{std::move(data), step.entry.type});
  DeltaResult result(worker_, data, base->content);
  meter_(result.size());
  return std::make_shared<Object>(Object{result.Materialize(worker_), base->type});
}

SharedObject Lookup::Recall(Place place) {
  const auto found = recent_by_place_.find(place);
  if (found == recent_by_place_.end()) return nullptr;
  recent_.splice(recent_.begin(), recent_, found->second);
  return found->second->second;
}

void Lookup::Remember(Place place, const SharedObject &object) {
  if (Recall(place)) return;
  recent_.emplace_front(place, object);
  recent_by_place_[place] = recent_.begin();
  recent_bytes_ += object->Weight();
  while (recent_bytes_ > worker_.session.settings.CacheBytes() / 2 && recent_.size() > 1) {
    recent_bytes_ -= recent_.back().second->Weight();
    recent_by_place_.erase(recent_.back().first);
    recent_.pop_back();
  }
}

}  // namespace git
