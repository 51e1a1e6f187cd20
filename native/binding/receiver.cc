// PackReceiver: a git::Reception, whose steps each settle a promise. Windows has none.
#include "binding/git-values.h"

#ifdef _WIN32

void binding::RegisterReceiver(Napi::Env, Napi::Object) {}

#else

#include "git/receiving/reception.h"

namespace binding {
namespace {

using Reception = std::shared_ptr<git::Reception>;

std::set<git::Id> ToIds(const Napi::Value &value) {
  std::set<git::Id> ids;
  ForEach(value, [&](const Napi::Value &each) { ids.insert(ToId(each)); });
  return ids;
}

git::Delivery ToDelivery(const Napi::Value &value) {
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
          .shallow = ToIds(from["shallow"])};
}

// One step of a reception. Its failures become findings, so the promise always resolves.
class Step final : public Napi::AsyncWorker {
 public:
  static Napi::Promise Start(Napi::Env env, Reception reception,
                             std::function<void(git::Reception &)> work) {
    Step *const step = new Step(env, std::move(reception), std::move(work));
    step->Queue();
    return step->deferred_.Promise();
  }

 private:
  Step(Napi::Env env, Reception reception, std::function<void(git::Reception &)> work)
      : AsyncWorker(env),
        reception_(std::move(reception)),
        work_(std::move(work)),
        deferred_(env) {}

  void Execute() override {
    const auto note = [this](std::string reason) {
      reception_->findings.Add({git::Kind::kUnchecked, std::move(reason), ""});
    };
    try {
      work_(*reception_);
    } catch (const git::FileFault &fault) {
      reception_->findings.Add(fault);
    } catch (const git::Fault &fault) {
      note(fault.message);
    } catch (const std::exception &error) {
      note(error.what());
    }
  }

  void OnOK() override {
    Napi::Object result = FromFindings(Env(), reception_->findings, std::nullopt);
    result["size"] = static_cast<double>(reception_->size);
    result["isRevised"] = reception_->is_revised;
    result["name"] = reception_->name;
    result["bases"] = reception_->bases;
    result["outside"] = reception_->outside;
    deferred_.Resolve(result);
  }

  const Reception reception_;
  const std::function<void(git::Reception &)> work_;
  const Napi::Promise::Deferred deferred_;
};

class PackReceiver : public Napi::ObjectWrap<PackReceiver> {
 public:
  explicit PackReceiver(const Napi::CallbackInfo &info) : ObjectWrap(info) {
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
  Napi::Value Receive(const Napi::CallbackInfo &info) {
    return Step::Start(info.Env(), reception_, &git::Reception::Receive);
  }

  Napi::Value Complete(const Napi::CallbackInfo &info) {
    const auto holdings = std::make_shared<git::Holdings>();
    AddHoldings(*holdings, info[0].As<Napi::Object>(), reception_->delivery.format);
    const git::NewIndex index{ToPath(info[1]), ToPath(info[2])};
    const std::string rehearsal = ToPath(info[3]);
    return Step::Start(info.Env(), reception_, [=](git::Reception &reception) {
      reception.Complete(*holdings, index, rehearsal);
    });
  }

  Napi::Value Revise(const Napi::CallbackInfo &info) {
    return Step::Start(info.Env(), reception_,
                       [ids = ToIds(info[0]), rehearsal = ToPath(info[1])](
                           git::Reception &reception) { reception.Revise(ids, rehearsal); });
  }

  static Napi::Object Reading(Napi::Env env, uint32_t done, uint32_t total) {
    Napi::Object reading = Napi::Object::New(env);
    reading["done"] = done;
    reading["total"] = total;
    return reading;
  }

  Napi::Value Receiving(const Napi::CallbackInfo &info) {
    const git::Reception &reception = *reception_;
    Napi::Object reading = Reading(info.Env(), reception.received, reception.delivery.count);
    reading["bytes"] = static_cast<double>(reception.arrival.file().size());
    return reading;
  }

  Napi::Value Resolving(const Napi::CallbackInfo &info) {
    const git::Reception &reception = *reception_;
    return Reading(info.Env(), reception.resolved(), reception.deltas);
  }

  Reception reception_;
};

}  // namespace

void RegisterReceiver(Napi::Env env, Napi::Object exports) {
  exports["PackReceiver"] = PackReceiver::Define(env);
}

}  // namespace binding

#endif
