#include "git/hashing/intake.h"

namespace git {

SharedBase Intake::Add(Source &source, Type type, uint64_t offset, const Base *base, bool is_base,
                       HashQueue::Done done) {
  const Settings &settings = worker_.session.settings;
  const uint32_t depth = base ? base->depth + 1 : 0;
  if (is_base) settings.CheckSize(source.size(), /*of_delta=*/true);
  std::optional<Content> content =
      is_base || links_.Reads(type) ? source.Materialize(worker_) : source.InMemory(worker_);
  if (!content) {
    done(queue_.HashStream(source, type, depth), nullptr);
    return nullptr;
  }
  const auto object = std::make_shared<Base>(Base{{std::move(*content), type, depth}});
  if (links_.Reads(type))
    links_.Note(*object, offset, object->parse, {base, base ? &base->parse : nullptr});
  if (object->content.data() && source.size() <= settings.WholeBytes()) {
    queue_.Add(object, is_base, base, source.unchanged_prefix(), std::move(done));
  } else {
    HeldBytes held(worker_, object->content);
    done(queue_.HashStream(held, type, depth), object);
  }
  return object;
}

SharedBase Intake::Hold(Source &source, Type type, uint64_t offset, uint32_t depth) {
  worker_.session.settings.CheckSize(source.size(), /*of_delta=*/true);
  const auto object = std::make_shared<Base>(Base{{source.Materialize(worker_), type, depth}});
  // Parsing restores the tree's outline, so that only changed entries are parsed in its deltas.
  if (type == Type::kTree && links_.Reads(type)) links_.Note(*object, offset, object->parse, {});
  return object;
}

void Intake::FinishAfter(const std::function<void()> &work) {
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  while (!queue_.empty()) queue_.HashPieces();
  links_.Flush();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace git
