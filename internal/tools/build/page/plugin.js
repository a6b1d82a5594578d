// Runs a server's plugin beside the client, with a memory of its own. It gets the game's two calls, and a system
// with no files, no network and a clock that only counts. The client has rewritten it to call receive as it loops.
const badFile = 8, notSupported = 52, longestOutput = 16384;

export async function startPlugin(bytes, serve, startLimit) {
  let exports, message, deadline, output = "", nanoseconds = 0n;
  const plugin = { failure: "", late: false, printed: false };
  const slice = (address, length) => new Uint8Array(exports.memory.buffer, address >>> 0, length >>> 0);
  const view = () => new DataView(exports.memory.buffer);

  const system = {
    args_get: () => 0,
    environ_get: () => 0,
    args_sizes_get: none,
    environ_sizes_get: none,
    sched_yield: () => 0,
    fd_prestat_get: () => badFile,
    clock_time_get: (_clock, _precision, result) => (view().setBigUint64(result >>> 0, nanoseconds += 1000000n, true), 0),
    random_get: (address, length) => (slice(address, length).fill(0x5a), 0),
    poll_oneoff: (_wanted, _events, _count, result) => (view().setUint32(result >>> 0, 0, true), 0),
    proc_exit(code) {
      throw new Error(`it exited with code ${code}`);
    },
    fd_write(_file, parts, count, result) {
      let written = 0;
      for (let i = 0; i < Math.min(count, 16); i++) {
        const at = (parts >>> 0) + 8 * i, part = slice(view().getUint32(at, true), view().getUint32(at + 4, true));
        output += new TextDecoder().decode(part.subarray(0, Math.max(longestOutput - output.length, 0)));
        written += part.length;
      }
      plugin.printed = true;
      view().setUint32(result >>> 0, written, true);
      return 0;
    },
  };
  function none(count, size) {
    view().setUint32(count >>> 0, 0, true);
    view().setUint32(size >>> 0, 0, true);
    return 0;
  }
  const game = {
    receive: (address, length) => length && slice(address, length).set(message.subarray(0, length >>> 0)),
    request: (request, length, reply, room) => serve(slice(request, length), length >>> 0, slice(reply, room), room >>> 0),
  };

  const timed = (call) => (...values) => {
    plugin.late = performance.now() > deadline;
    if (plugin.late) throw new Error("it ran too long");
    return call(...values);
  };
  function guarded(limit, run) {
    deadline = performance.now() + limit;
    try {
      return plugin.failure ? null : run();
    } catch (error) {
      plugin.failure = error.message || String(error);
      return null;
    }
  }
  plugin.takeOutput = () => {
    const taken = output;
    [output, plugin.printed] = ["", false];
    return taken;
  };
  plugin.call = (sent, limit) => guarded(limit, () => {
    message = sent;
    const reply = exports.orrery_call(sent.length);
    return slice(Number(BigInt.asUintN(64, reply) >> 32n), Number(BigInt.asUintN(32, reply)));
  });

  try {
    const module = await WebAssembly.compile(bytes);
    const imports = { orrery: Object.create(null), wasi_snapshot_preview1: Object.create(null) };
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      if (!Object.hasOwn(imports, from)) throw new Error("it imports something that a plugin cannot have");
      const offered = from === "orrery" ? game : system;
      imports[from][name] = timed(Object.hasOwn(offered, name) ? offered[name] : () => notSupported);
    }
    deadline = performance.now() + startLimit;
    ({ exports } = await WebAssembly.instantiate(module, imports));
    guarded(startLimit, () => exports._initialize());
  } catch (error) {
    plugin.failure = error.message;
  }
  return plugin;
}
