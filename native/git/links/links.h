// The links that a commit, tree or tag has to other objects. Nothing else in them is looked at.
#pragma once

#include "git/objects/source.h"

namespace git {

struct Link {
  Id id;
  Type type;
  Text name = {};  // of a tree's entry; valid only during the call
};

using LinkVisitor = std::function<void(const Link &)>;

// Where each entry of a tree starts, and then where the last one ends. Empty if that is not known.
using Outline = std::vector<uint32_t>;
using Changes = std::vector<uint32_t>;  // positions in an outline

// The result of parsing a tree, which is kept to speed up the parsing of its next version.
struct Parse {
  Outline outline;
  bool has_passed = false;  // whether the ledger's triage, if there is one, passed the tree
};

// A tree whose links have all been visited, or none.
struct KnownTree {
  const Object *object = nullptr;
  const Parse *parse = nullptr;
};

// Visits an object's links in order, except those to submodules. False if git could not parse them.
//
// A tree mostly repeats its previous version. Entries that are the same as in `known` are compared
// instead of parsed, and are not visited. `outline` lets this tree be the known one next.
// `changes` gets the position in the outline of each entry that was parsed.
bool ForEachLink(const Session &session, const Object &object, ObjectFormat format,
                 const LinkVisitor &visit, Outline *outline = nullptr, const KnownTree &known = {},
                 Changes *changes = nullptr);

}  // namespace git
