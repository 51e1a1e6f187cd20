#include "git/objects/intake.h"

namespace git {

Intake::Intake(Worker &worker, ObjectFormat format, const Inspectors &inspectors)
    : worker_(worker), queue_(worker, format) {
  for (const auto &make : inspectors) inspectors_.push_back(make(worker));
}

SharedObject Intake::Add(Source &source, Type type, uint64_t offset, const Object *base,
                         bool is_base, HashQueue::Done done) {
  const Settings &settings = worker_.session.settings;
  const uint32_t depth = base ? base->depth + 1 : 0;
  if (is_base) settings.CheckSize(source.size(), /*of_delta=*/true);
  const auto reads = [type](const auto &inspector) { return inspector->Reads(type); };
  std::optional<Content> content = is_base || std::ranges::any_of(inspectors_, reads)
                                       ? source.Materialize(worker_)
                                       : source.InMemory(worker_);
  if (!content) {
    done(queue_.HashStream(source, type, depth), nullptr);
    return nullptr;
  }
  const auto object = std::make_shared<Object>(Object{std::move(*content), type, depth});
  Inspect(*object, offset, base);
  if (object->content.data() && source.size() <= settings.WholeBytes()) {
    queue_.Add(object, is_base, base, source.unchanged_prefix(), std::move(done));
  } else {
    HeldBytes held(worker_, object->content);
    done(queue_.HashStream(held, type, depth), object);
  }
  return object;
}

SharedObject Intake::Hold(Source &source, Type type, uint64_t offset, uint32_t depth) {
  worker_.session.settings.CheckSize(source.size(), /*of_delta=*/true);
  const auto object = std::make_shared<Object>(Object{source.Materialize(worker_), type, depth});
  // This gives a tree its outline again, with which only the changes in its deltas are inspected.
  if (type == Type::kTree) Inspect(*object, offset, nullptr);
  return object;
}

void Intake::Inspect(Object &object, uint64_t offset, const Object *base) {
  for (const auto &inspector : inspectors_) {
    if (inspector->Reads(object.type)) inspector->Inspect(object, offset, base);
  }
}

void Intake::FinishAfter(const std::function<void()> &work) {
  try {
    work();
  } catch (...) {
    Finish();
    throw;
  }
  Finish();
}

void Intake::Finish() {
  while (!queue_.empty()) queue_.FinishSome();
  for (const auto &inspector : inspectors_) inspector->Flush();
}

}  // namespace git
