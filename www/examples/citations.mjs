import { file } from "./folder.mjs";

export const CITATIONS = [
  {
    id: "changelog",
    name: "An answer about a release",
    hint: "Hover over a sentence, or move to it with Tab, to see the passage behind its verdict.",
    records: file("citations/records.json"),
    answer: `Version 2.4.0 raised the default timeout to 30 seconds [CHANGELOG.md].
Uploads of large invoices failed on slow connections [#212].
Failed uploads are now retried 3 times [CHANGELOG.md].
`,
    faults: [
      { label: "Change a number", pane: "answer", sound: "retried 3 times", faulty: "retried 5 times" },
      {
        label: "Add a sentence with no source",
        pane: "answer",
        sound: "connections [#212].\n",
        faulty: "connections [#212].\nThe old timeout will return in version 3.0.\n",
      },
    ],
  },
  {
    id: "commits",
    name: "Why was it removed?",
    hint: "Details have to belong to the statement: the right words in the wrong order do not stand.",
    records: `${JSON.stringify(
      [
        {
          id: "a41f9c2",
          date: "2024-03-12",
          text: "Switch the queue from Redis to Postgres. Redis lost jobs on restart.",
        },
        { id: "#88", title: "Drop the legacy exporter", text: "The CSV exporter was removed in version 1.9." },
      ],
      null,
      2,
    )}\n`,
    answer: `The queue was switched from Redis to Postgres [a41f9c2].
The CSV exporter was removed in version 1.9 [#88].
`,
    faults: [
      { label: "Reverse a direction", pane: "answer", sound: "Redis to Postgres", faulty: "Postgres to Redis" },
      { label: "Say the opposite", pane: "answer", sound: "was removed", faulty: "was added" },
    ],
  },
];
