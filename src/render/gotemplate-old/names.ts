/**
 * The rest of Go's and Sprig's functions: a call is valid, and its result unknown. `env`, `expandenv` and
 * `getHostByName` are left out, since not every tool keeps them.
 */
export const UNEVALUATED: readonly string[] = `
  call html js print println slice urlquery abbrev abbrevboth add add1 add1f addf adler32sum ago all any append atoi
  b32dec b32enc b64dec b64enc bcrypt biggest buildCustomCert camelcase ceil chunk clean compact concat date dateInZone
  dateModify date_in_zone date_modify decryptAES deepCopy deepEqual derivePassword div divf duration durationRound
  encryptAES ext fail float64 floor fromJson genCA genCAWithKey genPrivateKey genSelfSignedCert
  genSelfSignedCertWithKey genSignedCert genSignedCertWithKey has hello htmlDate htmlDateInZone htpasswd initial
  initials int int64 isAbs kebabcase keys kindIs kindOf max maxf merge mergeOverwrite min minf mod mul mulf mustAppend
  mustChunk mustCompact mustDateModify mustDeepCopy mustFirst mustFromJson mustHas mustInitial mustLast mustMerge
  mustMergeOverwrite mustPrepend mustPush mustRegexFind mustRegexFindAll mustRegexMatch mustRegexReplaceAll
  mustRegexReplaceAllLiteral mustRegexSplit mustRest mustReverse mustSlice mustToDate mustToJson mustToPrettyJson
  mustToRawJson mustUniq mustWithout must_date_modify nospace now omit osBase osClean osDir osExt osIsAbs pick pluck
  plural prepend push randAlpha randAlphaNum randAscii randBytes randInt randNumeric regexFind regexFindAll regexMatch
  regexQuoteMeta regexReplaceAll regexReplaceAllLiteral regexSplit repeat rest reverse round semver semverCompare seq
  set sha1sum sha256sum sha512sum shuffle snakecase sortAlpha split splitn sub subf substr swapcase title toDate
  toDecimal toPrettyJson toRawJson toStrings trimAll trimall tuple typeIs typeIsLike typeOf uniq unixEpoch unset until
  untilStep untitle urlJoin urlParse uuidv4 values without wrap wrapWith`
  .trim()
  .split(/\s+/);
