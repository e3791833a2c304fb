import { describe, expect, it } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { DATA, sampleCalls } from './calls.ts';
import { expectAsHelm, runEngine } from './oracle.ts';

/** One template a line. A line without an action is a pipeline, whose type and value are shown. */
const cases = (strings) =>
  strings.raw[0]
    .trim()
    .split(/\n\s*/)
    .map((line) => (line.includes('{{') ? line : `{{ $r := ${line} }}{{ printf "%T %#v" $r $r }}`));

const WORKING = {
  builtins: cases`
    len "é😀\xff"
    index "é" 1
    index .map "a" "missing"
    index (split "," "a") "missing"
    eq .missing "a" nil
    eq .map nil
    eq (concat) nil
    eq (index "a" 0) 97 (int64 97)
    lt "\uffff" "😀"
    gt (float64 "NaN") 1.0
    print 1 2 "a" nil nil .list
    println "a" 1
    html "<a href='b'>&\"\x00" nil 1
    js "\\'\"<>&=\n\x7f é\u2028\U000e0001\xff"
    urlquery "a b&c/é~*"`,
  printf: cases`
    printf "%d %s %t" .float 1 "a"
    printf "%s %s" nil
    printf "%s" "a" 1 nil .list
    printf "%s|%d|%5v|%q" .list .map .list .map
    printf "%.0f %.0f %.1f %.2f %.0e" 0.5 2.5 0.25 1.005 25.0
    printf "%g %g %.3g %#g %G" 1e6 100000.0 1234.5 1.0 1e-7
    printf "%+08.2f|% d|%-6d|%06d|%.0d|%#o|%#X" -1.5 1 2 -3 0 8 255
    printf "%08v|%+v" (float64 "inf") (float64 "nan")
    printf "%[2]s %[1]s %s %[4]s" "a" "b"
    printf "%*d|%-*d|%.*f|%*d" 3 1 -3 2 1 0.25 "a" 1
    printf "%q %+q %#q %.1s|%4s|% #x" "é\x00\xff" "é😀" "a\"" "éa" "é" "ab"
    printf "%c %q %#U %c" 233 10 128512 -1
    printf "%!%%%"
    printf "%99999999999d and more" 1
    printf "%s%s" (trunc 1 "é") (trunc -1 "é") | upper
    printf "%s %v %q %.3s" (semver "1.2.3") (semver "v1") (semver "1.2") (toDate "2006" "2020")
    {{ $m := (toDate "2006" "2020").Month }}{{ printf "%d %s %v %02d %#v" $m $m $m $m $m }} {{ int $m }}`,
  strings: cases`
    trunc 2 "aé"
    trunc -9 "abc"
    substr -1 2 "abc"
    substr 1 -1 "abc"
    trim "\u0085\ufeffa\u00a0"
    trimAll "😀$" "😀$a😁"
    trimSuffix "\xa9" "é"
    replace "" "$&" "a😀"
    repeat 2 "\xa9\xc3"
    indent 2 "a\n\nb\n"
    quote nil 1.0 .list "a\"\t\u00a0"
    squote nil "a'" 1e6
    cat "a" nil .list
    upper "ßǆᾳŉ\xff"
    lower "İΑΣ"
    title "a_b c-d é'f ǆa აb"
    nospace "é a"
    initials "éa b"
    abbrevboth 5 10 "1234 5678 9123 4567 8901"
    wrap 3 "a bcdef  g h"
    wrapWith 3 "|" "a bcdef g"
    splitn "," 2 "a,b,c"
    splitList "" ""
    {{ range list "HTTPServer" "http2xx" "HTTP20xOK" "Bld4Floor3rd" "a1.b" "_a__B-" "ALL_CAPS" "--" "a世1" }}{{ snakecase . }} {{ kebabcase . }} {{ camelcase . }};{{ end }}`,
  numbers: cases`
    {{ range list "1.0" "1.5" "010" "08" "0x1F" "0b1_1" "1_000" "_1" " 1" "1e3" "+2" "1.0." "0_7" "0x_f" "9223372036854775808" }}{{ int . }} {{ float64 . }} {{ atoi . }} {{ toDecimal . }};{{ end }}
    atoi "99999999999999999999x"
    add1 9223372036854775807
    div -7 2
    mod -7 2
    max "3" 2.9 true
    addf 0.1 0.2
    divf 2 -3
    mulf 1.1 1.1
    round -2.5 0
    round 123.456 -1 0.3
    seq 10 -3 1
    seq 0
    untilStep 0 5 0`,
  lists: cases`
    rest (list)
    concat (list) (list)
    slice (list) 5
    slice (until 4) 1 "3"
    chunk 2 (until 3)
    uniq (list 1 1.0 (int64 1) 1 (dict) (dict) nil nil)
    has 1 .list
    has 1 .missing
    compact (list 0 "" false (list) nil " ")
    sortAlpha nil
    join "," .list
    {{ $l := splitList "," "b,a" }}{{ $_ := sortAlpha $l }}{{ $l }}`,
  dicts: cases`
    dict 1 2 nil 3 "odd"
    get .map "b"
    get (first (list)) "b"
    dig "b" "fallback" .map
    dig "x" "y" "fallback" .map
    merge (first (list)) (dict "a" 1)
    merge (dict "a" false "b" 0 "c" "" "d" nil "e" (list)) (dict "a" true "b" 1 "c" "x" "d" 1 "e" (list 1) "f" nil)
    mergeOverwrite (dict "a" true "b" (list 1) "c" (dict "d" 1) "e" 1) (dict "a" false "b" (list) "c" (dict) "e" nil)
    mergeOverwrite (dict "a" 1 "b" (dict "c" 1) "d" (list 1)) (dict "a" (dict) "b" (list) "d" (dict))
    merge (dict "a" (dict "_0" "")) (dict "a" (split "," "x,y"))
    merge (dict "a" (split "," "x")) (dict "a" (dict "_0" 1))
    {{ $s := dict "a" (dict "b" 1) }}{{ $_ := merge (dict) $s (dict "a" (dict "c" 2)) }}{{ $s }}
    {{ $s := dict "a" (dict) }}{{ $d := merge (dict "a" (dict)) $s }}{{ $_ := set $d.a "b" 1 }}{{ $s }}
    {{ $s := dict "a" (dict "b" 1) }}{{ $_ := set (deepCopy $s).a "b" 2 }}{{ $s }}
    {{ $i := dict }}{{ $c := deepCopy (dict "a" $i "b" $i) }}{{ $_ := set $c.a "x" 1 }}{{ $c }}`,
  'regular expressions': cases`
    regexMatch "(" "a"
    regexReplaceAll "a*" "baaac😀" "-"
    regexReplaceAll "(?P<n>a)(b)?" "a" "$1x|$n|$2|$$|$|$01"
    regexReplaceAllLiteral "a" "a" "$0"
    regexFindAll "x" "a" -1
    regexFindAll "." "\xffé" -1
    regexSplit "" "abc" 2
    regexSplit ",*" "a,,b," -1
    regexReplaceAll "(?m)^\\s*#(.*)$" (repeat 500 "a: 1\n  # é\n") "$1" | sha256sum`,
  'paths and encodings': cases`
    {{ range list "" "/" "a//" "/../a/./b.c/.." "../.." ".a" }}{{ base . }} {{ dir . }} {{ clean . }} {{ ext . }};{{ end }}
    urlParse "HTTP://u%41:p!@[::1]:80/a%20b?c=%zz#d%21"
    urlParse "host:8080/a"
    urlParse "mongodb://a:1,b:2/c"
    urlJoin (dict "scheme" "s" "host" "h" "path" "a b" "userinfo" "u:p@" "fragment" "é")
    {{ range list "YQ" "YQ=" "YQ=\n=\n" "YQ==YQ==" "Y Q" "/w==" }}{{ b64dec . }};{{ end }}
    {{ range list "ME======" "ME" "ME=" "me======" "MEA=====" }}{{ b32dec . }};{{ end }}`,
};

const FAILING = cases`
  eq 1 1.0
  eq .list .list
  lt true false
  len .missing
  len 1
  index .map "missing" "a"
  index .list 4
  index .list .float
  call .map
  substr 2 1 "abc"
  indent -1 "a"
  div 1 0
  divf 1 0
  first .missing
  append "a" 1
  chunk 0 .list
  get .missing "a"
  set (first (list)) "a" 1
  dig "a" "b" "c" "fallback" .map
  deepCopy .missing
  merge (dict "a" (split "," "x")) (dict "a" (dict "b" "c"))
  regexFind "(?=a)" "a"
  urlParse "http://a:b"
  urlParse "1.2.3.4:80"
  urlJoin (dict "host" 1)`;

describeWith('helm', 'the builtins and Sprig, beside Helm', () => {
  it.each(Object.entries(WORKING))('agree on %s', (_, templates) => {
    expect(templates.filter((template) => typeof runEngine(template, DATA) !== 'string')).toEqual([]);
    expectAsHelm(templates, DATA);
  });

  it('fail where Helm does', () => {
    expect(FAILING.filter((template) => runEngine(template, DATA).kind !== 'execution')).toEqual([]);
    expectAsHelm(FAILING, DATA, { maxFailures: FAILING.length });
  });

  it.each([true, false])('agree on generated calls (fitting arguments: %s)', (isFitting) => {
    const calls = sampleCalls({ count: 6, seed: 1, isFitting });
    expect(expectAsHelm(calls, DATA, { maxFailures: 4 }).length).toBeLessThan(calls.length / 50);
  });
});

describe('the builtins and Sprig', () => {
  it('throw nothing but a TemplateError', () => {
    const calls = sampleCalls({ count: 20, seed: 1000, isFitting: false });
    expect(() => calls.map((call) => runEngine(call, DATA))).not.toThrow();
  });

  it('give the keys of a map in another order on each side', () => {
    const template = '{{ keys .map }} {{ values (dict "b" 2 "a" 1) }}';
    expect([0, 1].map((side) => runEngine(template, DATA, { side }))).toEqual(['[a b] [1 2]', '[b a] [2 1]']);
  });

  it('pass on a map that holds itself without walking into it', () => {
    const calls = 'default 1 $d | list | first | dict "a" | merge (dict) | len';
    expect(runEngine(`{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ ${calls} }}`)).toBe('1');
  });

  it.each(cases`
    printf "%p" .map
    printf "%x" 1.5
    slice .list 0 5
    urlParse "http://a:1:2"
    deepCopy (semver "1.0.0")`)('decline %s', (template) => {
    expect(runEngine(template, DATA).kind).toBe('declined');
  });

  it.each(cases`
    repeat 9999999999 "a"
    indent 99999 (repeat 9999 "\n")
    replace "" (repeat 9999 "a") (repeat 9999 "a")
    join (repeat 9999 "a") (until 9999)
    wrapWith 1 (repeat 9999 "a") (repeat 9999 "a")
    printf "%9999999d" (until 99)
    until 9999999999
    seq 9999999999
    splitList "" (repeat 9999999 "a")
    uniq (until 99999)
    contains (repeat 99999 "a") (repeat 999999 "a")
    regexMatch (repeat 999 "(?i)[B-😀]") "a"
    regexMatch (repeat 999 "a{999}") "a"
    regexFindAll "(?:a*){99}b|a" (repeat 9999 "a") -1
    regexReplaceAll "a+" (repeat 99999 "a") (repeat 999 "$0")
    {{ $l := list 1 }}{{ range 99 }}{{ $l = concat $l $l }}{{ end }}
    {{ $d := dict }}{{ range 99 }}{{ $d = dict "a" $d "b" $d }}{{ end }}{{ $_ := deepCopy $d }}
    {{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $_ := deepCopy $d }}
    {{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $_ := dict $d 1 }}
    {{ $d := dict }}{{ $e := dict }}{{ $_ := merge (set $d "a" $d) (set $e "a" $e) }}`)(
    'meet a limit in %s',
    (template) => {
      expect(runEngine(template).kind).toBe('limit');
    },
  );
});
