import { isScalar, Scalar } from 'yaml';
import { getOrMake } from '../base/collections.ts';
import type { Span } from '../base/span.ts';
import { type Labelled, type Origin, originId, type Path } from '../model/origin.ts';
import type { Repository } from '../snapshot/repository.ts';
import { lineAround } from '../yaml/lines.ts';
import { type Spot, spanOf, YamlText } from '../yaml/locate.ts';

/** A file's YAML, or YAML inside one of its scalars. */
export interface Region {
  readonly yaml: YamlText;
  /** What stands before each of its lines in the file. */
  readonly indent: string;
  toFile(offset: number): number;
}

/** An origin, found in a file. The span is what to underline. */
export interface Place extends Span {
  readonly file: string;
  /** All the text of the value. */
  readonly extent: Span;
  /** The object as it is written there, and the field's path: what stays the same when lines move. */
  readonly object: string;
  readonly path: Path;
  readonly node?: { readonly region: Region; readonly spot: Spot } | undefined;
  /** It is a line of a chart's template. */
  readonly templated?: boolean;
  /** The values that feed a template. */
  readonly related: readonly Labelled[];
}

/** Turns origins into places. Nothing before this parses for positions or renders with markers. */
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
    return getOrMake(this.#yaml, file, () => new YamlText(this.text(file)));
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
        return placeIn({ yaml, indent: '', toFile: (offset) => offset }, origin, host);
      }
      case 'embedded':
        return this.#embedded(await this.place(origin.host), origin);
      case 'within': {
        const host = await this.place(origin.host);
        return this.#search(host, origin.text, origin.occurrence) ?? host;
      }
      case 'key':
        return this.#keyOf(await this.place(origin.host));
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
    if (!node) {
      const text = this.text(file).slice(extent.start, extent.end > extent.start ? extent.end : undefined);
      return { yaml: new YamlText(text), indent: '', toFile: (offset) => extent.start + offset };
    }
    const { region, spot } = node;
    const span = spanOf(spot.value);
    if (!span || !isScalar(spot.value) || spot.value.type !== Scalar.BLOCK_LITERAL) return undefined;
    return blockRegion(region, span);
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
      return { ...place, ...mapSpan(place.node.region, place.node.region.yaml.spanOf(place.node.spot, true)) };
    const line = lineAround(this.text(place.file), place.start);
    const key = place.templated && /[^\s:-][^:]*(?=:(\s|$))/.exec(this.text(place.file).slice(line.start, line.end));
    return key ? { ...place, start: line.start + key.index, end: line.start + key.index + key[0].length } : place;
  }
}

const mapSpan = (region: Region, { start, end }: Span): Span => ({
  start: region.toFile(start),
  end: region.toFile(end),
});

function placeIn(
  region: Region,
  { document, path }: { document: number; path: Path },
  host: Pick<Place, 'file' | 'object' | 'path' | 'related'>,
): Place {
  const spot = region.yaml.find(document, path);
  const span = region.yaml.spanOf(spot);
  return {
    ...mapSpan(region, span),
    file: host.file,
    object: host.object,
    related: host.related,
    extent: mapSpan(region, spanOf(spot.value) ?? span),
    path: [...host.path, ...path],
    node: { region, spot },
  };
}

/** The lines of a literal block scalar, without their indent. */
function blockRegion(outer: Region, block: Span): Region {
  const bodyStart = outer.yaml.text.indexOf('\n', block.start) + 1 || block.end;
  const body = outer.yaml.text.slice(bodyStart, block.end);
  const indent = /^( *)\S/m.exec(body)?.[1] ?? '';
  const lines = body.split(/(?<=\n)/).map((line) => ({ line, cut: Math.min(line.search(/[^ ]|$/), indent.length) }));
  return {
    yaml: new YamlText(lines.map(({ line, cut }) => line.slice(cut)).join('')),
    indent: outer.indent + indent,
    toFile(offset) {
      let [inner, start] = [0, bodyStart];
      for (const { line, cut } of lines) {
        if (offset < inner + line.length - cut) return outer.toFile(start + cut + offset - inner);
        inner += line.length - cut;
        start += line.length;
      }
      return outer.toFile(block.end);
    },
  };
}

/** The line at `offset` and the lines after it that are indented further. */
function blockAround(text: string, offset: number): Span {
  const line = lineAround(text, offset);
  const indent = Math.max(text.slice(line.start, line.end).search(/\S/), 0);
  const length = text.slice(line.end).search(new RegExp(`\\n {0,${indent}}[^\\s{]`));
  return { start: line.start, end: length < 0 ? text.length : line.end + length };
}
