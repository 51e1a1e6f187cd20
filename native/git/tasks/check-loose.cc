#include "git/hashing/intake.h"
#include "git/objects/loose.h"
#include "git/tasks/tasks.h"

namespace git {

void CheckLoose(Session &session, const LooseFiles &files, Findings &findings) {
  session.StartTask(Phase::kLoose, files.ids.size() * Progress::kWorkPerObject);
  const Ledger ledger(files.table, {files.directory, files.format, true, files.is_visible});
  const auto report = [&](const std::string &name, const Finding &fault) {
    const Id id = Id::FromHex(name).value();
    if (fault.kind == Kind::kCorrupt || fault.kind == Kind::kUnchecked) ledger.Unsound(id);
    findings.Add({fault.kind, fault.message, LoosePath(files.directory, name), std::nullopt,
                  id.Hex(files.format), fault.limit});
  };
  const auto finish = [&](const std::string &name, const Digest &digest) {
    if (const char *attack = digest.DescribeAttack()) report(name, Fault{Kind::kCollision, attack});
    if (digest.id == Id::FromHex(name)) return ledger.Sound(digest.id, digest.type);
    report(name, Fault{Kind::kCorrupt, "the object hashes to " + digest.id.Hex(files.format) +
                                           ", not to the id that its file is named for"});
  };
  std::atomic<size_t> next = 0;
  session.Run(files.ids.size(), [&](Worker &worker) {
    Intake intake(worker, files.format, ledger);
    intake.FinishAfter([&] {
      for (size_t i; (i = next++) < files.ids.size();) {
        session.ThrowIfCancelled();
        const std::string &name = files.ids[i];
        try {
          const File file(LoosePath(files.directory, name), File::Mode::kRead);
          LooseObject object(worker, file);
          intake.Add(object, object.type(), 0, nullptr, /*is_base=*/false,
                     [&](const Digest &digest, auto &) { finish(name, digest); });
          worker.counts.inflations++;
        } catch (const Finding &fault) {
          report(name, fault);
        }
      }
    });
  });
}

}  // namespace git
