import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { describeWith } from '../../support/tools.ts';
import { expectAsHelm, runEngine, runHelm } from './oracle.ts';

const actions = (list) => list.split(';').map((use) => `{{ ${use} }}`);

describeWith('helm', 'cryptography and chance', () => {
  test('digests, derived passwords and AES are those of Helm', () => {
    const uses = `sha1sum "é"; sha256sum "\\xff"; sha512sum ""; adler32sum (repeat 9000 "é"); sha256sum 1;
    derivePassword 1 "long" "secret" "üser" "example.com"; derivePassword 7 "maximum" "" "" ""; derivePassword 1 "x" "" "" "";
    encryptAES "key" "some text" | decryptAES "key"; encryptAES "key" (repeat 16 "a") | len; encryptAES "key" "";
    decryptAES "secretkey" "30tEfhuJSVRhpG97XCuWgz2okj7L8vQ1s6V9zVUPeDQ="; decryptAES "key" "YWJj"; decryptAES "key" "!"`;
    expect(expectAsHelm(actions(uses))).toEqual([]);
  });

  test('stand-ins have the shape of the real thing, and are refused and accepted where it is', () => {
    const uses = `randAlphaNum 9 | len; randAscii -1; randNumeric 4 | regexMatch "^\\\\d{4}$"; randBytes 7 | b64dec | len;
    randBytes -1; randInt 3 4; randInt 3 3; typeOf (randInt 0 9); shuffle "abca" | splitList "" | sortAlpha; bcrypt "a" | len;
    bcrypt (repeat 73 "a"); htpasswd "a:b" "c"; htpasswd "a" "b" | trunc 9; genPrivateKey "x";
    uuidv4 | regexMatch "^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$";
    genPrivateKey "ecdsa" | splitList "\\n" | first; genPrivateKey "ed25519" | len; typeOf (genCA "a" 1); (genCA "a" 1).cert;
    (genCAWithKey "a" 1 (genPrivateKey "ecdsa")).Key | trunc 30; genCAWithKey "a" 1 "no key"; genCA "a" .days;
    (genSelfSignedCert "a" (list "::1" "10.0.0.1" "::ffff:1.2.3.4") (list "*.a") 1).Cert | trunc 28;
    genSelfSignedCert "a" (list "10.0.0.01") nil 1; genSelfSignedCert "a" (list "a") nil 1; genSelfSignedCert "a" nil (list 1) 1;
    genSelfSignedCert "a" nil (list "é") 1; genSelfSignedCert "a" nil (splitList "," "a") 1; genSignedCert "a" nil nil 1 (dict);
    with genCA "a" 1 }}{{ buildCustomCert (b64enc .Cert) (b64enc .Key) | genSignedCert "b" nil nil 1 | typeOf }}{{ end;
    buildCustomCert "YQ==" "YQ=="`;
    expect(expectAsHelm(actions(uses), { days: 1 })).toEqual([]);
  });

  test('real keys and certificates are checked as in Helm', () => {
    const [authority] = runHelm(['{{ genCA "a" 1 | toJson }}']);
    const other = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
      format: 'pem',
      type: 'pkcs8',
    });
    const uses = `(buildCustomCert (b64enc .Cert) (b64enc .Key)).Cert; (genCAWithKey "a" 1 .other).Key;
    buildCustomCert (b64enc .Cert) (b64enc .Key) | genSignedCert "b" nil nil 1 | typeOf;
    buildCustomCert (b64enc .Cert) (b64enc .other) | genSignedCert "b" nil nil 1; buildCustomCert .Cert .Key;
    buildCustomCert (b64enc .Key) (b64enc .Key); buildCustomCert (b64enc .Cert) (replace "MII" "AII" .Key | b64enc)`;
    expect(expectAsHelm(actions(uses), { ...JSON.parse(authority), other })).toEqual([]);
  });
});

test.for(
  actions(`randAlpha 8; randNumeric 8; randBytes 7 | trimAll "="; uuidv4 | replace "-4" "" | replace "-" ""; shuffle "aabbc";
    bcrypt "a" | trimPrefix "$2a$10$"; randInt 0 10; index (genCA "a" 1 | toString | splitList "\\n") 1`),
)('%s differs between draws, and in each character between the sides', (action) => {
  const [first, second] = [0, 1].map((side) => runEngine(`{{ range 2 }}${action}|{{ end }}`, {}, { side }).split('|'));
  expect(first[0]).not.toBe(first[1]);
  expect([...first[0]].filter((character, at) => character === second[0][at])).toEqual([]);
});
