/** The variables that are in scope while a template is parsed. A lookup takes the same time however many there are. */
export class Variables {
  /** In the order of their first declaration. */
  readonly #order = ['$'];
  readonly #names = new Set(this.#order);

  get count(): number {
    return this.#order.length;
  }

  has(name: string): boolean {
    return this.#names.has(name);
  }

  declare(name: string): void {
    if (this.#names.has(name)) return;
    this.#names.add(name);
    this.#order.push(name);
  }

  /** At the end of a block. */
  keepFirst(count: number): void {
    for (const name of this.#order.splice(count)) this.#names.delete(name);
  }
}
