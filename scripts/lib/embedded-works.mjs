// Other people's work inside a bundled package, whose licence the package does not ship.
// Each copyright line is from that project's own licence or source. The terms are in scripts/licences/.

/** `within` matches the bundled file that holds the work. */
export const EMBEDDED_WORKS = [
  { within: /undici\/lib\/llhttp\//, name: 'llhttp', licence: 'MIT', copyright: 'Copyright Fedor Indutny, 2018.' },
  {
    within: /undici\/lib\/web\/websocket\//,
    name: 'ws',
    licence: 'MIT',
    copyright: `Copyright (c) 2011 Einar Otto Stangvik <einaros@gmail.com>
Copyright (c) 2013 Arnout Kazemier and contributors
Copyright (c) 2016 Luigi Pinca and contributors`,
  },
  {
    within: /undici\/lib\/web\/fetch\/body\.js/,
    name: 'formdata-polyfill',
    licence: 'MIT',
    copyright: 'Jimmy Wärting <https://jimmy.warting.se/opensource>',
  },
  {
    within: /re2js\//,
    name: "Go's regexp",
    licence: 'BSD-3-Clause',
    copyright: 'Copyright (c) 2009 The Go Authors. All rights reserved.',
  },
  {
    within: /web-tree-sitter\.wasm/,
    name: "Emscripten's runtime",
    licence: 'MIT',
    copyright: 'Copyright (c) 2010-2014 Emscripten authors',
  },
  {
    within: /web-tree-sitter\.wasm/,
    name: 'musl',
    licence: 'MIT',
    copyright: 'Copyright © 2005-2020 Rich Felker, et al.',
  },
  {
    within: /web-tree-sitter\.wasm/,
    name: "ICU's Unicode macros",
    licence: 'Unicode-DFS-2016',
    copyright: 'Copyright © 1991-2019 Unicode, Inc. All rights reserved.',
  },
  {
    within: /source-map\/lib\/base64-vlq\.js/,
    name: "The Closure Compiler's Base64 VLQ",
    licence: 'BSD-3-Clause',
    copyright: 'Copyright 2011 The Closure Compiler Authors. All rights reserved.',
  },
];
