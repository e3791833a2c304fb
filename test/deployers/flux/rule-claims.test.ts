/** A rule's fixtures show that synclint reports a fault. Here the real Flux builds them, to show that it is one. */
import { expect, test } from 'vitest';
import { parseValues } from '../../../src/yaml/parse.ts';
import { readFixture } from '../../support/fixture.ts';
import { makeDirectory } from '../../support/repository.ts';
import { describeWith } from '../../support/tools.ts';
import { fluxBuild } from './real-flux.ts';

/** Builds the first Kustomization of a fixture. */
function build(fixture, ...flags) {
  const { files } = readFixture(`flux/${fixture}`);
  const declaration = [...files.values()]
    .flatMap((text) => parseValues(text, 'kubectl'))
    .find((document) => document?.spec?.sourceRef);
  return fluxBuild(makeDirectory(files), declaration, ...flags);
}

const objectOf = async (fixture, ...flags) => (await build(fixture, ...flags)).objects[0];

describeWith('flux', 'flux build', () => {
  test.each([
    ['wrong', 'ghcr.io/acme/web:${TAG:=1.4.0}'],
    ['right', 'ghcr.io/acme/web:1.4.2'],
  ])('flux/substitute-not-run: %s has the image %s', async (name, image) => {
    expect((await objectOf(`substitute-not-run/${name}`)).spec.containers[0].image).toBe(image);
  });

  test('flux/substitute-syntax: a name with a dot fails the build, and its escape does not', async () => {
    expect((await build('substitute-syntax/wrong')).error).toContain('missing closing brace');
    expect((await objectOf('substitute-syntax/right')).data['panel.json']).toBe(
      '{"title": "Errors in eu-west-1", "displayName": "${__field.labels.pod}"}\n',
    );
  });

  test.each([
    ['wrong', 8080],
    ['right', '8080'],
  ])('flux/substitute-type: %s has the port %j', async (name, port) => {
    expect((await objectOf(`substitute-type/${name}`)).data.port).toBe(port);
  });

  test('flux/substitute-type: a value that is no longer YAML fails the build', async () => {
    expect((await build('substitute-type/not-yaml')).error).toContain('YAMLToJSON');
  });

  test('flux/substitute-type: a key that becomes a number is a string again', async () => {
    expect((await objectOf('substitute-type/number-as-key-ok')).data).toEqual({ 8080: 'shop/web:80' });
  });

  test('flux/substitute-syntax: a negative length crashes Flux', async () => {
    expect((await build('substitute-syntax/negative-length')).error).toContain('slice bounds out of range');
  });

  test('flux/substitute-undefined: the variable becomes empty, or fails a strict build', async () => {
    const scriptOf = async (...args) => (await objectOf(...args)).data['backup.sh'];
    expect(await scriptOf('substitute-undefined/wrong')).toContain('tar -cf /data.tar');
    expect((await build('substitute-undefined/wrong', '--strict-substitute')).error).toContain(
      'variable not set (strict mode): "TARGET"',
    );
    expect(await scriptOf('substitute-undefined/right', '--strict-substitute')).toContain('tar -cf ${TARGET}/data.tar');
  });

  test.each([
    ['wrong', '1.1', undefined],
    ['right', '1.10', 3],
  ])('flux/kustomization-rewritten: %s has the tag %s and %s replicas', async (name, tag, replicas) => {
    const { spec } = await objectOf(`kustomization-rewritten/${name}`);
    expect(spec.template.spec.containers[0].image).toBe(`registry.example.com/ledger:${tag}`);
    expect(spec.replicas).toBe(replicas);
  });
});
