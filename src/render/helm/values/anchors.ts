import { isCollection, isNode, isScalar, type Node, parseAllDocuments, visit } from 'yaml';
import type { Origin } from '../../../model/origin.ts';
import type { RepositoryView } from '../../../model/world.ts';

/** Whether the YAML at this place is or holds an anchor, which other keys may use. */
export function holdsAnchor(repository: RepositoryView, origin: Origin): boolean {
  let found = false;
  visit(nodeAt(repository, origin) ?? null, {
    Node(_, node) {
      found ||= Boolean(node.anchor);
    },
  });
  return found;
}

function nodeAt(repository: RepositoryView, origin: Origin): Node | undefined {
  if (origin.kind !== 'yaml' && origin.kind !== 'embedded') return undefined;
  const host = origin.kind === 'embedded' ? nodeAt(repository, origin.host) : undefined;
  const text =
    origin.kind === 'yaml' ? repository.textOf(origin.file) : isScalar(host) ? String(host.value) : undefined;
  if (!text?.includes('&')) return undefined;
  const root = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false })[origin.document]?.contents;
  const node = isCollection(root) ? root.getIn(origin.path, true) : undefined;
  return isNode(node) ? node : undefined;
}
