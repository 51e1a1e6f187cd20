{
  # The kernels in build/generated are emitted from the solver's plans by scripts/build/native.mjs.
  "target_defaults": {
    "include_dirs": ["native"],
    "cflags!": ["-O3", "-fno-omit-frame-pointer"],
    "cflags": ["-O2", "-fvisibility=hidden"],
    # Node's, node-gyp's and node-addon-api's settings override a target's own, but not those of its
    # configuration. Theirs for that configuration come before a condition's.
    "conditions": [
      ["OS=='mac'", {
        "configurations": {"Release": {"xcode_settings": {
          "CLANG_CXX_LANGUAGE_STANDARD": "c++20",
          "GCC_OPTIMIZATION_LEVEL": "2",
          "GCC_SYMBOLS_PRIVATE_EXTERN": "YES",
          "MACOSX_DEPLOYMENT_TARGET": "11.0",
        }}},
      }],
      ["OS=='win'", {
        "configurations": {"Release": {
          # The vector code needs clang, whose linker does not take Microsoft's /LTCG.
          "msbuild_toolset": "ClangCL",
          "defines": ["NOMINMAX"],
          "msvs_settings": {
            "VCCLCompilerTool": {
              "AdditionalOptions!": ["-std:c++17"],
              "AdditionalOptions": ["/std:c++20"],
              "EnablePREfast": "false",
              "WholeProgramOptimization": "false",
            },
            "VCLibrarianTool": {"AdditionalOptions!": ["/LTCG:INCREMENTAL"]},
            "VCLinkerTool": {"AdditionalOptions!": ["/LTCG:INCREMENTAL"]},
          },
        }},
      }],
    ],
  },
  "targets": [
    {
      "target_name": "hash",
      "type": "static_library",
      "standalone_static_library": 1,
      "include_dirs": ["native/hash", "build/generated"],
      "cflags_c": ["-std=c11"],
      "sources": ["<!@(node scripts/build/sources.mjs .c native/hash native/timing build/generated)"],
    },
    {
      "target_name": "sha1scope",
      "dependencies": ["hash", "<!(node -p \"require('node-addon-api').targets\"):node_addon_api_except_all"],
      "variables": {"inflate_libraries": "<!(node native/git/find-inflate.mjs)"},
      "include_dirs": ["<!@(node native/git/find-inflate.mjs --headers)"],
      # The plus puts them before Windows' node.lib, which offers a zlib that Electron does not have.
      "libraries+": ["<@(inflate_libraries)"],
      "conditions": [["'deflate' in inflate_libraries", {"defines": ["SHA1SCOPE_LIBDEFLATE"]}]],
      "defines": ["NAPI_VERSION=8", "NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED", "NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS"],
      "cflags_cc!": ["-std=gnu++17"],
      # libstdc++'s blocks of 512 bytes make a table of a million entries miss the cache twice.
      "cflags_cc": ["-std=gnu++20", "-D_GLIBCXX_DEQUE_BUF_SIZE=4096"],
      "sources": ["<!@(node scripts/build/sources.mjs .cc native/binding native/timing native/git)"],
    },
  ],
  "conditions": [
    ["OS=='linux' or OS=='mac'", {
      "targets": [
        {
          "target_name": "sha1scope-git",
          "type": "executable",
          "cflags_c": ["-std=c11", "-fPIE"],
          "libraries": ["-lz"],
          "sources": ["<!@(node scripts/build/sources.mjs .c native/launcher)"],
          # git starts it several times a command, and a static program starts in half the time.
          "conditions": [["OS=='linux'", {
            "ldflags!": ["-rdynamic"],
            "ldflags": ["<!(node native/launcher/link-flag.mjs)"],
          }]],
        },
      ],
    }],
  ],
}
