// Pairs commands with their answers. The DevTools protocol and WebDriver BiDi do that alike.

export class Protocol {
  #waiting = new Map();
  #calls = 0;

  /** `write` takes the text of one message to the browser. */
  constructor(write) {
    this.write = write;
  }

  send(method, params = {}, sessionId = undefined) {
    const id = ++this.#calls;
    this.write(JSON.stringify({ id, method, params, sessionId }));
    return new Promise((resolve, reject) => this.#waiting.set(id, ({ result, error, message }) =>
      error ? reject(new Error(`${method}: ${error.message ?? message}`)) : resolve(result)));
  }

  receive(text) {
    const answer = JSON.parse(text);
    this.#waiting.get(answer.id)?.(answer);
    this.#waiting.delete(answer.id);
  }
}
