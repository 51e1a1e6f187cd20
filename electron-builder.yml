appId: org.sha1scope.app
productName: sha1scope
icon: assets/icon.png
directories:
  output: release
  buildResources: assets
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null

# The addon uses Node-API only, so the one that `npm run build` made loads in Electron as it is.
# It follows that each platform's app must be built on that platform.
npmRebuild: false
electronLanguages: [en, en-US]

files:
  - dist/{electron,engine,lesson,native,renderer,solver}/**
  - '!dist/**/*.d.{ts,cts}'
  - '!node_modules/node-addon-api/**'
  - build/Release/sha1scope.node
  - assets/**
  - native/{hash,export}/**
  - native/wasm/core.wasm
  - LICENSE

# What packageFile() names: native code cannot open a file inside an archive.
asarUnpack:
  - build/**
  - assets/**
  - native/**
  - package.json
  - LICENSE

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  # The app keeps no cookies, and on macOS this asks for the keychain unless the app is signed.
  enableCookieEncryption: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, tar.gz]
  category: Development
mac:
  target: [dmg]
  category: public.app-category.developer-tools
  # An ad hoc signature, without which Apple silicon calls a downloaded app damaged. The hardened
  # runtime would refuse libraries that are signed so, and the ones that the app compiles.
  identity: '-'
  hardenedRuntime: false
win:
  target: [nsis]
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
