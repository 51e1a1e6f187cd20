# Links the reader to zlib, and to libdeflate if this machine has it.
{
  "variables": {
    "inflate_libraries": "<!(node native/git/find-inflate.mjs)",
  },
  "libraries": ["<@(inflate_libraries)"],
  "conditions": [
    ["'deflate' in inflate_libraries", {"defines": ["SHA1SCOPE_LIBDEFLATE"]}],
    ["OS=='win'", {"defines": ["NOMINMAX"]}],
  ],
}
