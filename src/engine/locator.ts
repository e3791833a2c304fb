import { getOrMake } from '../base/collections.ts';
import type { Span } from '../base/span.ts';
import { type Labelled, type Origin, originId, type Path, rootOf } from '../model/origin.ts';
import type { Repository } from '../snapshot/repository.ts';
import { lineAround } from '../yaml/lines.ts';
import { isParsedInFull, type LocatedNode, YamlText } from '../yaml/locate.ts';
import { spanOf } from '../yaml/nodes.ts';
import { literalBlockRegion, type Region, regionOf, spanInFile } from '../yaml/region.ts';

/** An origin, found in a file. The span is what to underline. */
export interface Place extends Span {
  readonly file: string;
  /** All the text of the value. */
  readonly extent: Span;
  /** The object's kind and name as written. With `path`, it identifies the place even after lines have moved. */
  readonly object: string;
  readonly path: Path;
  readonly node?: { readonly region: Region; readonly located: LocatedNode } | undefined;
  /** It is a line of a chart's template. */
  readonly templated?: boolean;
  /** The values that feed a template. */
  readonly related: readonly Labelled[];
}

/** Turns origins into places. That needs a slower parse, or running a chart again, so it is done only on demand. */
export class Locator {
  readonly #repository: Repository;
  readonly #yaml = new Map<string, YamlText>();
  readonly #places = new Map<string, Promise<Place>>();

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  text(file: string): string {
    return this.#repository.textOf(file) ?? '';
  }

  yaml(file: string): YamlText {
    return getOrMake(
      this.#yaml,
      file,
      () => this.#repository.fromText(file, lastingYaml) ?? new YamlText(this.text(file)),
    );
  }

  place(origin: Origin): Promise<Place> {
    return getOrMake(this.#places, `${origin.kind}:${originId(origin)}`, () => this.#find(origin));
  }

  async #find(origin: Origin): Promise<Place> {
    switch (origin.kind) {
      case 'text': {
        const { start, end } = origin;
        const file = this.#repository.tree.realPath(origin.file);
        return { file, start, end, extent: { start, end }, object: '', path: [], related: [] };
      }
      case 'yaml': {
        const file = this.#repository.tree.realPath(origin.file);
        const yaml = this.yaml(file);
        const written = [['kind'], ['metadata', 'name']].map((path) => yaml.scalar(origin.document, path));
        const host = { file, object: written.filter(Boolean).join('/'), path: [], related: [] };
        return placeIn(regionOf(yaml), origin, host);
      }
      case 'embedded':
        return this.#embedded(await this.place(origin.host), origin);
      case 'within': {
        const host = await this.place(origin.host);
        return this.#search(host, origin.text, origin.occurrence) ?? host;
      }
      case 'key': {
        const root = rootOf(origin);
        return root.kind === 'text' && root.key ? this.place(root.key) : this.#keyOf(await this.place(origin.host));
      }
      case 'template': {
        const { at, related } = await origin.render.trace(origin.document, origin.path);
        const place = await this.place(at);
        const templated = !place.node;
        return { ...place, path: origin.path, templated, related: [...related, ...place.related] };
      }
    }
  }

  #embedded(host: Place, origin: { document: number; path: Path }): Place {
    const region = this.#regionIn(host);
    if (region) return placeIn(region, origin, host);
    // In a quoted string or a template there are no positions to follow, but the key can be looked for.
    const key = origin.path.findLast((part) => typeof part === 'string');
    return { ...((key && this.#search(host, key)) || host), path: [...host.path, ...origin.path], node: undefined };
  }

  #regionIn({ file, extent, node, templated }: Place): Region | undefined {
    if (templated) return undefined;
    if (node) return literalBlockRegion(node.region, node.located.value);
    const text = this.text(file).slice(extent.start, extent.end > extent.start ? extent.end : undefined);
    return regionOf(new YamlText(text), extent.start);
  }

  #search(host: Place, wanted: string, occurrence = 0): Place | undefined {
    const text = this.text(host.file);
    const { start, end } =
      host.node || host.extent.end > host.extent.start ? host.extent : { start: 0, end: text.length };
    const block = host.templated ? blockAround(text, start) : { start, end };
    const parts = wanted ? text.slice(block.start, block.end).split(wanted) : [];
    if (parts.length < 2) return undefined;
    const index = block.start + parts.slice(0, Math.min(occurrence + 1, parts.length - 1)).join(wanted).length;
    const span = { start: index, end: index + wanted.length };
    return { ...host, ...span, extent: span, path: [...host.path, wanted], node: undefined };
  }

  #keyOf(place: Place): Place {
    if (place.node)
      return { ...place, ...spanInFile(place.node.region, place.node.region.yaml.spanOf(place.node.located, true)) };
    const line = lineAround(this.text(place.file), place.start);
    const key = place.templated && /[^\s:-][^:]*(?=:(\s|$))/.exec(this.text(place.file).slice(line.start, line.end));
    return key ? { ...place, start: line.start + key.index, end: line.start + key.index + key[0].length } : place;
  }
}

/** Positions are kept with a text, unless it is so long that they would depend on what earlier lints asked for. */
const lastingYaml = (text: string): YamlText | undefined => (isParsedInFull(text) ? new YamlText(text) : undefined);

function placeIn(
  region: Region,
  { document, path }: { document: number; path: Path },
  host: Pick<Place, 'file' | 'object' | 'path' | 'related'>,
): Place {
  const located = region.yaml.find(document, path);
  const span = region.yaml.spanOf(located);
  return {
    ...spanInFile(region, span),
    file: host.file,
    object: host.object,
    related: host.related,
    extent: spanInFile(region, spanOf(located.value) ?? span),
    path: [...host.path, ...path],
    node: { region, located },
  };
}

/** The line at `offset` and the lines after it that are indented further. */
function blockAround(text: string, offset: number): Span {
  const line = lineAround(text, offset);
  const indent = Math.max(text.slice(line.start, line.end).search(/\S/), 0);
  const length = text.slice(line.end).search(new RegExp(`\\n {0,${indent}}[^\\s{]`));
  return { start: line.start, end: length < 0 ? text.length : line.end + length };
}
