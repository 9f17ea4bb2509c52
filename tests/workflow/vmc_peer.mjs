// vmc_peer.mjs FRAMES: a performer and a marionette on node-osc, from the VMC specification alone.
// It prints its port, reads the port to send to, and prints what it last heard.
import { once } from "node:events";
import { createSocket } from "node:dgram";
import { setTimeout as sleep } from "node:timers/promises";

import { decode, encode, Message } from "node-osc";

const socket = createSocket("udp4").bind(0, "127.0.0.1");
await once(socket, "listening");
console.log(socket.address().port);
const port = Number(String((await once(process.stdin, "data"))[0]));

const heard = {};
socket.on("message", (bytes) => {
  for (const { address, args } of decode(bytes).elements) {
    const [name, ...values] = args.map(({ value }) => value);
    if (/Pos|Val/.test(address)) heard[name] = values;
  }
});

// Each in a packet of its own, with whole numbers as integers.
const send = (address, ...values) =>
  socket.send(encode(new Message(`/VMC/Ext/${address}`, ...values)), port, "127.0.0.1");
const turned = (axis, degrees) => [
  ...axis.map((part) => part * Math.sin((degrees * Math.PI) / 360)),
  Math.cos((degrees * Math.PI) / 360),
];

for (let frame = 0; frame < Number(process.argv[2]); frame++) {
  send("OK", 1);
  send("Root/Pos", "root", 0.5, 0, 0, 0, 0, 0, 1);
  // In Unity the left arm points along -X, so this lowers it. The head turns to the right.
  send("Bone/Pos", "LeftUpperArm", 0, 0, 0, ...turned([0, 0, 1], 45));
  send("Bone/Pos", "Head", 0, 0, 0, ...turned([0, 1, 0], 30));
  send("Bone/Pos", "LastBone", 0, 0, 0, 0, 0, 0, 1);
  socket.send("no OSC", port, "127.0.0.1");
  send("T", 5 + frame / 60);
  await sleep(16);
}
await sleep(300);
console.log(JSON.stringify(heard));
socket.close();
process.stdin.destroy();
