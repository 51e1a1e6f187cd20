// PackReceiver: a git::Reception, whose steps each settle a promise. Windows has none.
#ifndef _WIN32

#include "binding/git-values.h"
#include "binding/pool-job.h"
#include "git/receiving/reception.h"

namespace binding {
namespace {

git::Delivery ToDelivery(Napi::Value value) {
  const auto from = value.As<Napi::Object>();
  return {.path = ToPath(from["path"]),
          .bell = static_cast<int>(ToSize(from["bell"])),
          .format = ToFormat(from["format"]),
          .version = static_cast<uint32_t>(ToSize(from["version"])),
          .count = static_cast<uint32_t>(ToSize(from["count"])),
          .big_file_threshold = ToSize(from["bigFileThreshold"]),
          .fixes_thin = from.Get("fixThin").ToBoolean(),
          .is_promisor = from.Get("promisor").ToBoolean(),
          .parses = from.Get("parses").ToBoolean(),
          .checks_links = from.Get("checksLinks").ToBoolean(),
          .checks_spelling = from.Get("checksSpelling").ToBoolean(),
          .shallow = ToAll<std::set>(from["shallow"], ToId)};
}

Napi::Object FromReception(Napi::Env env, git::Reception &reception) {
  Napi::Object result = FromFindings(env, reception.findings);
  result["size"] = reception.size;
  result["isRevised"] = reception.is_revised;
  result["name"] = reception.name;
  result["bases"] = reception.bases;
  result["outside"] = reception.outside;
  return result;
}

class PackReceiver : public Napi::ObjectWrap<PackReceiver> {
 public:
  explicit PackReceiver(const Info &info) : ObjectWrap(info) {
    try {
      reception_ = std::make_shared<git::Reception>(ToSettings(info[0]), ToDelivery(info[1]));
    } catch (const git::FileFault &fault) {
      throw Napi::Error::New(info.Env(), fault.message);
    }
  }

  static Napi::Function Define(Napi::Env env) {
    return DefineClass(env, "PackReceiver",
                       {InstanceMethod<&PackReceiver::Receive>("receive"),
                        InstanceMethod<&PackReceiver::Complete>("complete"),
                        InstanceMethod<&PackReceiver::Revise>("revise"),
                        InstanceMethod<&PackReceiver::Receiving>("receiving"),
                        InstanceMethod<&PackReceiver::Resolving>("resolving")});
  }

 private:
  // A step's failures become findings, so its promise always resolves.
  Napi::Value StartStep(std::function<void(git::Reception &)> step) {
    return PoolJob::Start(Env(), [step, reception = reception_]() -> Reply {
      try {
        step(*reception);
      } catch (const git::Finding &fault) {
        reception->findings.Add(fault);
      } catch (const std::exception &error) {
        reception->findings.Add({git::Kind::kUnchecked, error.what(), ""});
      }
      return [reception](Napi::Env env) { return FromReception(env, *reception); };
    });
  }

  Napi::Value Receive(const Info &) { return StartStep(&git::Reception::Receive); }

  Napi::Value Complete(const Info &info) {
    const auto holdings = ToHoldings(info[0], reception_->delivery.format);
    const git::NewIndex index = ToNewIndex(info[1]);
    const std::string rehearsal = ToPath(info[2]);
    return StartStep([=](auto &reception) { reception.Complete(*holdings, index, rehearsal); });
  }

  Napi::Value Revise(const Info &info) {
    const std::set<git::Id> ids = ToAll<std::set>(info[0], ToId);
    return StartStep([=](auto &reception) { reception.Revise(ids); });
  }

  Napi::Value Receiving(const Info &) { return FromAll(Env(), reception_->Receiving()); }
  Napi::Value Resolving(const Info &) { return FromAll(Env(), reception_->Resolving()); }

  std::shared_ptr<git::Reception> reception_;
};

}  // namespace

void RegisterReceiver(Napi::Env env, Napi::Object exports) {
  exports["PackReceiver"] = PackReceiver::Define(env);
}

}  // namespace binding

#endif
