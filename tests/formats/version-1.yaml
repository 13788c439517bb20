# Every file of a workspace in format version 1, as Copydesk wrote them. Never change or regenerate it.
main:
  allowed_signers: |
    writer@blog.example ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAILDoEVQX/yBk9QbLCcluLfJR1OLMg4XsszBA0hJKbFYN
  content/briefs/briefed.md: |
    # Briefed

    Explain kilns.
  content/ideas/kilns-cool-slowly.md: |
    ---
    version: 1
    made: 2026-12-25 19:28:38+00:00
    rank: 2
    ---

    # Kilns cool slowly

    ## Why

    1 item in Kiln News.

    ## Sources

    - [Kilns cool slowly](https://news.example/kilns) (Kiln News)
      > A kiln cools for 14 hours.
  content/ideas/seen/20261225-192838-83a9a8.json: |
    {"version":1,"at":"2026-12-25T19:28:38Z","seen":"GtIKYU2c CbQE1_aK 61y9C9MT 0HeidhZ-","items":[
    {"id":"GtIKYU2c","feed":"Kiln News","date":"2026-12-25T19:28:38Z","title":"Kilns cool slowly","link":"https://news.example/kilns","summary":"A kiln cools for 14 hours.","undated":true},
    {"id":"61y9C9MT","feed":"Kiln News","date":"2026-12-25T19:28:38Z","title":"Tides turn twice a day","link":"https://news.example/tides","summary":"Low water comes later each day.","undated":true}]}
  content/ideas/seen/20261225-192838-8c3ed0.json: |
    {"version":1,"at":"2026-12-25T19:28:38Z","offered":"61y9C9MT GtIKYU2c","basis":"NS4cR9F9"}
  content/ideas/tides-turn-twice-a-day.md: |
    ---
    version: 1
    made: 2026-12-25 19:28:38+00:00
    rank: 1
    ---

    # Tides turn twice a day

    ## Why

    1 item in Kiln News.

    ## Sources

    - [Tides turn twice a day](https://news.example/tides) (Kiln News)
      > Low water comes later each day.
  content/linkedin/interrupted.txt: |
    Words on interrupted.
  content/linkedin/owed.txt: |
    Words on owed.
  content/linkedin/refused.txt: |
    Words on refused.
  content/linkedin/rejected.txt: |
    Words on rejected.
  content/linkedin/renamed.txt: |
    Words on first.
  content/linkedin/signed.txt: |
    Words on signed.
  content/linkedin/unknown.txt: |
    Words on unknown.
  content/linkedin/withdrawn.txt: |
    Words on withdrawn.
  content/manifest/adopted.yaml: |
    version: 1
    id: 246837ed8a35e772
    never_share: true
    approval:
      by: Test Writer <writer@blog.example>
      at: '2026-12-25T19:28:37Z'
      audience: null
      adopted: true
      files:
        content/posts/adopted.md: adc6d3e3c686ca30a8ff608a5468e5ba1386ee0e3fc05e242acfb63f869e2b7f
  content/manifest/owed.yaml: |
    version: 1
    id: 48ab43839cc3a6a8
    check:
      verdict: passed
      by:
      - rules
      files:
        content/linkedin/owed.txt: ea83ef71d078207af3f67cae963d9bff290abd6872b846472e2797e6fa91b05e
        content/posts/owed.md: 902c1f17b3b8b4e42e82b2ff5f8ba9af9aa1d2e1773c1a59986209a6f60dbe22
    approval:
      by: Test Writer <writer@blog.example>
      at: '2026-12-25T19:28:36Z'
      audience: urn:li:person:Ab3-x_9
      files:
        content/linkedin/owed.txt: ea83ef71d078207af3f67cae963d9bff290abd6872b846472e2797e6fa91b05e
        content/posts/owed.md: 902c1f17b3b8b4e42e82b2ff5f8ba9af9aa1d2e1773c1a59986209a6f60dbe22
  content/manifest/refused.yaml: |
    version: 1
    id: c0a5186033a1c2a2
    check:
      verdict: passed
      by:
      - rules
      files:
        content/linkedin/refused.txt: a35e4f49308d1e5d8f63488e3126f8cff3986a54fccb65ad9bc48801d6658b94
        content/posts/refused.md: 71f3074c03e9a1923a2af8016e1f13106e939238bb71e4612e9dcc0be9aed302
    approval:
      by: Test Writer <writer@blog.example>
      at: '2026-12-25T19:28:35Z'
      audience: urn:li:person:Ab3-x_9
      files:
        content/linkedin/refused.txt: a35e4f49308d1e5d8f63488e3126f8cff3986a54fccb65ad9bc48801d6658b94
        content/posts/refused.md: 71f3074c03e9a1923a2af8016e1f13106e939238bb71e4612e9dcc0be9aed302
  content/manifest/rejected.yaml: |
    version: 1
    id: 92ee87a669be9fe1
    check:
      verdict: rejected
      by:
      - rules
      - checker
      - reviewer
      files:
        content/linkedin/rejected.txt: ef689fec23c43e1b054e40bf2f32bd2142eb6cfc471127ac304d68f857a7d1fc
        content/posts/rejected.md: c21de5b8f4a8d61d3f15063fef2e09016e2006fe9fd946c9723b0609011c4dde
      findings:
      - rule: checker
        severity: error
        file: content/posts/rejected.md
        line: 6
        message: “Low water” No source says so.
  content/manifest/renamed.yaml: |
    version: 1
    id: 8bea95b77526902c
    check:
      verdict: passed
      by:
      - rules
      files:
        content/linkedin/renamed.txt: 6e3fbd12ff19486d662081b81bee3d001aa28e60eb681f4778eec47f2a35f4b5
        content/posts/renamed.md: b78b284c8c179f881513be24702da5646ab9f15e95411a2f1dbf8d8d8406eb4d
      findings:
      - rule: placeholder
        severity: error
        file: content/posts/first.md
        line: 6
        message: '`TODO` is a placeholder. Finish it or remove it.'
    approval:
      by: Test Writer <writer@blog.example>
      at: '2026-12-25T19:28:32Z'
      audience: urn:li:person:Ab3-x_9
      waived:
      - placeholder
      files:
        content/linkedin/renamed.txt: 6e3fbd12ff19486d662081b81bee3d001aa28e60eb681f4778eec47f2a35f4b5
        content/posts/renamed.md: b78b284c8c179f881513be24702da5646ab9f15e95411a2f1dbf8d8d8406eb4d
  content/manifest/signed.yaml: |
    version: 1
    id: 2d4c6dfd0d4252dc
    check:
      verdict: passed
      by:
      - rules
      files:
        content/linkedin/signed.txt: cfaf4de5e0b592e6adcdf6fd7d6df9663f3c2c9d8700a31c7e1f5ec89669e149
        content/posts/signed.md: 12d27584ef09be072d5d540821c1478b3c60b0db80d8adaad5f0ba7148ca1a72
    approval:
      by: Test Writer <writer@blog.example>
      at: '2026-12-25T19:28:38Z'
      audience: urn:li:person:Ab3-x_9
      files:
        content/linkedin/signed.txt: cfaf4de5e0b592e6adcdf6fd7d6df9663f3c2c9d8700a31c7e1f5ec89669e149
        content/posts/signed.md: 12d27584ef09be072d5d540821c1478b3c60b0db80d8adaad5f0ba7148ca1a72
      signature: |
        -----BEGIN SSH SIGNATURE-----
        U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgsOgRVBf/IGT1BssJyW4t8lHU4s
        yDheyzMEDSEkpsVg0AAAAIY29weWRlc2sAAAAAAAAABnNoYTUxMgAAAFMAAAALc3NoLWVk
        MjU1MTkAAABAmQHtsWKmdJhkemA3XLaCGeZPRLAP1oyn3OSH3T3ORm4lnYujONhXV4QVTz
        AZHLMCQRqDIZBgrmudQ+UCkhzZCw==
        -----END SSH SIGNATURE-----
  content/manifest/unknown.yaml: |
    version: 1
    id: 2890c6fbc0513a83
    check:
      verdict: passed
      by:
      - rules
      files:
        content/linkedin/unknown.txt: 9920636bc5e815bd1f31d1ead7d71c5e0ef76bae8da205735ac3cc79de264d15
        content/posts/unknown.md: 3068b857031ede1f679eba6661669b129925e8296c77c074251e79c5648de90e
    approval:
      by: Test Writer <writer@blog.example>
      at: '2026-12-25T19:28:37Z'
      audience: urn:li:person:Ab3-x_9
      files:
        content/linkedin/unknown.txt: 9920636bc5e815bd1f31d1ead7d71c5e0ef76bae8da205735ac3cc79de264d15
        content/posts/unknown.md: 3068b857031ede1f679eba6661669b129925e8296c77c074251e79c5648de90e
  content/manifest/withdrawn.yaml: |
    version: 1
    id: 05337a39ccace98e
    check:
      verdict: passed
      by:
      - rules
      files:
        content/linkedin/withdrawn.txt: 5edd4f4dceab54bc818ba5e5dc9e6a45f62f9bdff139e669ca278b9f72dd1ebc
        content/posts/withdrawn.md: 8e87ffb7069ed992ffacbe0b44777ca901b7515f2d655abc3378f12bf8cd4ff1
    withdrawal:
      by: Test Writer <writer@blog.example>
      at: '2026-12-25T19:28:35Z'
  content/posts/adopted.md: |
    ---
    title: Adopted
    date: 2020-01-02
    ---

    Low water is at noon. Bring boots.
  content/posts/interrupted.md: |
    ---
    title: About interrupted
    cover: false
    ---

    Low water is at noon. Bring boots.
  content/posts/owed.md: |
    ---
    title: About owed
    cover: false
    ---

    Low water is at noon. Bring boots.
  content/posts/refused.md: |
    ---
    title: About refused
    cover: false
    ---

    Low water is at noon. Bring boots.
  content/posts/rejected.md: |
    ---
    title: About rejected
    cover: false
    ---

    Low water is at noon. Bring boots.
  content/posts/renamed.md: |
    ---
    title: About first
    cover: false
    ---

    A list named TODO: it is meant.
  content/posts/signed.md: |
    ---
    title: About signed
    cover: false
    date: 2999-01-01
    ---

    Low water is at noon. Bring boots.
  content/posts/unknown.md: |
    ---
    title: About unknown
    cover: false
    ---

    Low water is at noon. Bring boots.
  content/posts/withdrawn.md: |
    ---
    title: About withdrawn
    cover: false
    ---

    Low water is at noon. Bring boots.
  content/reports/rejected.md: |
    # Rejected: rejected

    The draft still failed after 0 revisions, and is kept. Edit it, or start a run with a full budget: `copydesk advance rejected`

    ## Round 1: the draft

        content/posts/rejected.md:6 error checker: “Low water” No source says so.
        content/posts/rejected.md:1 warning no-cover: It has no cover. Set `cover` to an image.
  copydesk.yaml: |
    branch: main
    feeds:
    - feed.xml
    linkedin:
      author: urn:li:person:Ab3-x_9
      mode: api
    remote: origin
    roles:
      checker:
        base_url: http://127.0.0.1:36481/v1
        model: checker
      reviewer:
        base_url: http://127.0.0.1:36481/v1
        model: reviewer
      writer:
        base_url: http://127.0.0.1:36481/v1
        model: writer
    site:
      author: Test Writer
      output: ../www
      title: Blog
      url: http://127.0.0.1:38931
      verify_timeout: 0
    timezone: UTC
    version: 1
  feed.xml: |-
    <?xml version="1.0" encoding="UTF-8"?>
    <rss version="2.0"><channel><title>Kiln News</title><item><title>Kilns cool slowly</title><link>https://news.example/kilns</link><description>A kiln cools for 14 hours.</description></item><item><title>Tides turn twice a day</title><link>https://news.example/tides</link><description>Low water comes later each day.</description></item></channel></rss>
ledger:
  README: |
    Copydesk records here what it has published and shared, so that nothing is shared twice.
    Never delete, rewind or merge this branch.
  pages/2/2890c6fbc0513a83/83fba9f1553447a075046928523ab90c76700275: |
    ---
    title: About unknown
    cover: false
    ---

    Low water is at noon. Bring boots.
  pages/2/2890c6fbc0513a83/fda7f028fd12368d2615a5eee331c6f741ad9dca: |
    Words on unknown.
  pages/4/48ab43839cc3a6a8/656f8edc5f628bfdf206c086492381aa3ed8eeab: |
    Words on owed.
  pages/4/48ab43839cc3a6a8/e21f8e1fa8167a1ff46fecc65ac062a70d1f8c28: |
    ---
    title: About owed
    cover: false
    ---

    Low water is at noon. Bring boots.
  pages/8/8bea95b77526902c/9f60b630f123a4fc99b4e1ed46fd8d2fb1ddb381: |
    ---
    title: About first
    cover: false
    ---

    A list named TODO: it is meant.
  pages/8/8bea95b77526902c/b2d666b68d09f50533db824219462fab380705df: |
    Words on first.
  pages/c/c0a5186033a1c2a2/d1dbe37341bcfb6c02f3b8f16506424cb05c864b: |
    Words on refused.
  pages/c/c0a5186033a1c2a2/fed3d16729c0fa0f365573ddbe99e14fbc88a427: |
    ---
    title: About refused
    cover: false
    ---

    Low water is at noon. Bring boots.
  posts/0/05337a39ccace98e.json: |
    {
      "version": 1,
      "id": "05337a39ccace98e",
      "slug": "withdrawn",
      "page": null,
      "events": [
        {
          "what": "written",
          "at": "2026-12-25T19:28:34Z",
          "url": "http://127.0.0.1:38931/posts/withdrawn/",
          "sha256": "8e87ffb7069ed992ffacbe0b44777ca901b7515f2d655abc3378f12bf8cd4ff1"
        },
        {
          "what": "verified",
          "at": "2026-12-25T19:28:34Z",
          "url": "http://127.0.0.1:38931/posts/withdrawn/",
          "sha256": "8e87ffb7069ed992ffacbe0b44777ca901b7515f2d655abc3378f12bf8cd4ff1"
        },
        {
          "what": "withdrawn",
          "at": "2026-12-25T19:28:35Z",
          "url": "http://127.0.0.1:38931/posts/withdrawn/",
          "sha256": "8e87ffb7069ed992ffacbe0b44777ca901b7515f2d655abc3378f12bf8cd4ff1"
        }
      ],
      "attempts": [
        {
          "nonce": "8429263a5eb0f13a699be51b",
          "step": "share",
          "audience": "urn:li:person:Ab3-x_9",
          "text": "Words on withdrawn.",
          "at": "2026-12-25T19:28:34Z",
          "deadline": "2026-12-25T19:29:34Z",
          "machine": "laptop"
        },
        {
          "nonce": "53b14b2acaf558d6e94cf6fb",
          "step": "comment",
          "audience": "urn:li:person:Ab3-x_9",
          "text": "http://127.0.0.1:38931/posts/withdrawn/",
          "at": "2026-12-25T19:28:34Z",
          "deadline": "2026-12-25T19:29:34Z",
          "machine": "laptop"
        }
      ],
      "outcomes": [
        {
          "nonce": "8429263a5eb0f13a699be51b",
          "verdict": "confirmed",
          "at": "2026-12-25T19:28:34Z",
          "urn": "urn:li:share:1798226914842892481",
          "detail": "LinkedIn answered 201"
        },
        {
          "nonce": "53b14b2acaf558d6e94cf6fb",
          "verdict": "confirmed",
          "at": "2026-12-25T19:28:35Z",
          "urn": "urn:li:comment:(urn:li:activity:3596453829685784962,1798226915010492481)",
          "detail": "LinkedIn answered 201"
        }
      ]
    }
  posts/2/2890c6fbc0513a83.json: |
    {
      "version": 1,
      "id": "2890c6fbc0513a83",
      "slug": "unknown",
      "page": {
        "path": "content/posts/unknown.md",
        "files": {
          "content/linkedin/unknown.txt": "9920636bc5e815bd1f31d1ead7d71c5e0ef76bae8da205735ac3cc79de264d15",
          "content/posts/unknown.md": "3068b857031ede1f679eba6661669b129925e8296c77c074251e79c5648de90e"
        },
        "blobs": {
          "content/linkedin/unknown.txt": "fda7f028fd12368d2615a5eee331c6f741ad9dca",
          "content/posts/unknown.md": "83fba9f1553447a075046928523ab90c76700275"
        },
        "date": "2026-12-25T19:28:37Z",
        "address": "/posts/unknown/",
        "url": "http://127.0.0.1:38931/posts/unknown/",
        "audience": "urn:li:person:Ab3-x_9",
        "verified": true
      },
      "events": [
        {
          "what": "written",
          "at": "2026-12-25T19:28:37Z",
          "url": "http://127.0.0.1:38931/posts/unknown/",
          "sha256": "3068b857031ede1f679eba6661669b129925e8296c77c074251e79c5648de90e"
        },
        {
          "what": "verified",
          "at": "2026-12-25T19:28:37Z",
          "url": "http://127.0.0.1:38931/posts/unknown/",
          "sha256": "3068b857031ede1f679eba6661669b129925e8296c77c074251e79c5648de90e"
        }
      ],
      "attempts": [
        {
          "nonce": "781e952bc783ab882e145d2b",
          "step": "share",
          "audience": "urn:li:person:Ab3-x_9",
          "text": "Words on unknown.",
          "at": "2026-12-25T19:28:37Z",
          "deadline": "2026-12-25T19:29:37Z",
          "machine": "laptop"
        }
      ],
      "outcomes": [
        {
          "nonce": "781e952bc783ab882e145d2b",
          "verdict": "unknown",
          "at": "2026-12-25T19:28:37Z",
          "detail": "LinkedIn answered 504: Gateway Timeout"
        }
      ]
    }
  posts/4/48ab43839cc3a6a8.json: |
    {
      "version": 1,
      "id": "48ab43839cc3a6a8",
      "slug": "owed",
      "page": {
        "path": "content/posts/owed.md",
        "files": {
          "content/linkedin/owed.txt": "ea83ef71d078207af3f67cae963d9bff290abd6872b846472e2797e6fa91b05e",
          "content/posts/owed.md": "902c1f17b3b8b4e42e82b2ff5f8ba9af9aa1d2e1773c1a59986209a6f60dbe22"
        },
        "blobs": {
          "content/linkedin/owed.txt": "656f8edc5f628bfdf206c086492381aa3ed8eeab",
          "content/posts/owed.md": "e21f8e1fa8167a1ff46fecc65ac062a70d1f8c28"
        },
        "date": "2026-12-25T19:28:36Z",
        "address": "/posts/owed/",
        "url": "http://127.0.0.1:38931/posts/owed/",
        "audience": "urn:li:person:Ab3-x_9",
        "verified": true
      },
      "events": [
        {
          "what": "written",
          "at": "2026-12-25T19:28:36Z",
          "url": "http://127.0.0.1:38931/posts/owed/",
          "sha256": "902c1f17b3b8b4e42e82b2ff5f8ba9af9aa1d2e1773c1a59986209a6f60dbe22"
        },
        {
          "what": "verified",
          "at": "2026-12-25T19:28:36Z",
          "url": "http://127.0.0.1:38931/posts/owed/",
          "sha256": "902c1f17b3b8b4e42e82b2ff5f8ba9af9aa1d2e1773c1a59986209a6f60dbe22"
        }
      ],
      "attempts": [
        {
          "nonce": "f727cb7ce0ba5d2e36217284",
          "step": "share",
          "audience": "urn:li:person:Ab3-x_9",
          "text": "Words on owed.",
          "at": "2026-12-25T19:28:36Z",
          "deadline": "2026-12-25T19:29:36Z",
          "machine": "laptop"
        },
        {
          "nonce": "e4fc6d0e59d006b4fb3b1892",
          "step": "comment",
          "audience": "urn:li:person:Ab3-x_9",
          "text": "http://127.0.0.1:38931/posts/owed/",
          "at": "2026-12-25T19:28:36Z",
          "deadline": "2026-12-25T19:29:36Z",
          "machine": "laptop"
        }
      ],
      "outcomes": [
        {
          "nonce": "f727cb7ce0ba5d2e36217284",
          "verdict": "confirmed",
          "at": "2026-12-25T19:28:36Z",
          "urn": "urn:li:share:1798226916865077481",
          "detail": "LinkedIn answered 201"
        },
        {
          "nonce": "e4fc6d0e59d006b4fb3b1892",
          "verdict": "refused",
          "at": "2026-12-25T19:28:37Z",
          "detail": "LinkedIn answered 429: Too Many Requests",
          "fix": "LinkedIn's limit on requests is reached. Its daily quotas start again at 00:00 UTC."
        }
      ]
    }
  posts/8/8bea95b77526902c.json: |
    {
      "version": 1,
      "id": "8bea95b77526902c",
      "slug": "renamed",
      "page": {
        "path": "content/posts/renamed.md",
        "files": {
          "content/linkedin/renamed.txt": "6e3fbd12ff19486d662081b81bee3d001aa28e60eb681f4778eec47f2a35f4b5",
          "content/posts/renamed.md": "b78b284c8c179f881513be24702da5646ab9f15e95411a2f1dbf8d8d8406eb4d"
        },
        "blobs": {
          "content/linkedin/renamed.txt": "b2d666b68d09f50533db824219462fab380705df",
          "content/posts/renamed.md": "9f60b630f123a4fc99b4e1ed46fd8d2fb1ddb381"
        },
        "date": "2026-12-25T19:28:32Z",
        "address": "/posts/renamed/",
        "url": "http://127.0.0.1:38931/posts/renamed/",
        "audience": "urn:li:person:Ab3-x_9",
        "former": [
          "/posts/first/"
        ],
        "verified": true
      },
      "events": [
        {
          "what": "written",
          "at": "2026-12-25T19:28:33Z",
          "url": "http://127.0.0.1:38931/posts/first/",
          "sha256": "b78b284c8c179f881513be24702da5646ab9f15e95411a2f1dbf8d8d8406eb4d"
        },
        {
          "what": "verified",
          "at": "2026-12-25T19:28:33Z",
          "url": "http://127.0.0.1:38931/posts/first/",
          "sha256": "b78b284c8c179f881513be24702da5646ab9f15e95411a2f1dbf8d8d8406eb4d"
        },
        {
          "what": "written",
          "at": "2026-12-25T19:28:33Z",
          "url": "http://127.0.0.1:38931/posts/renamed/",
          "sha256": "b78b284c8c179f881513be24702da5646ab9f15e95411a2f1dbf8d8d8406eb4d"
        },
        {
          "what": "verified",
          "at": "2026-12-25T19:28:34Z",
          "url": "http://127.0.0.1:38931/posts/renamed/",
          "sha256": "b78b284c8c179f881513be24702da5646ab9f15e95411a2f1dbf8d8d8406eb4d"
        }
      ],
      "attempts": [
        {
          "nonce": "63c5996a6d27f2393db4992d",
          "step": "share",
          "audience": "urn:li:person:Ab3-x_9",
          "text": "Words on first.",
          "at": "2026-12-25T19:28:33Z",
          "deadline": "2026-12-25T19:29:33Z",
          "machine": "laptop"
        },
        {
          "nonce": "5efbb0e4ae6275c5107bdf26",
          "step": "comment",
          "audience": "urn:li:person:Ab3-x_9",
          "text": "http://127.0.0.1:38931/posts/first/",
          "at": "2026-12-25T19:28:33Z",
          "deadline": "2026-12-25T19:29:33Z",
          "machine": "laptop"
        }
      ],
      "outcomes": [
        {
          "nonce": "63c5996a6d27f2393db4992d",
          "verdict": "confirmed",
          "at": "2026-12-25T19:28:33Z",
          "urn": "urn:li:share:1798226913492573481",
          "detail": "LinkedIn answered 201"
        },
        {
          "nonce": "5efbb0e4ae6275c5107bdf26",
          "verdict": "confirmed",
          "at": "2026-12-25T19:28:33Z",
          "urn": "urn:li:comment:(urn:li:activity:3596453826985146962,1798226913660851481)",
          "detail": "LinkedIn answered 201"
        }
      ]
    }
  posts/c/c0a5186033a1c2a2.json: |
    {
      "version": 1,
      "id": "c0a5186033a1c2a2",
      "slug": "refused",
      "page": {
        "path": "content/posts/refused.md",
        "files": {
          "content/linkedin/refused.txt": "a35e4f49308d1e5d8f63488e3126f8cff3986a54fccb65ad9bc48801d6658b94",
          "content/posts/refused.md": "71f3074c03e9a1923a2af8016e1f13106e939238bb71e4612e9dcc0be9aed302"
        },
        "blobs": {
          "content/linkedin/refused.txt": "d1dbe37341bcfb6c02f3b8f16506424cb05c864b",
          "content/posts/refused.md": "fed3d16729c0fa0f365573ddbe99e14fbc88a427"
        },
        "date": "2026-12-25T19:28:35Z",
        "address": "/posts/refused/",
        "url": "http://127.0.0.1:38931/posts/refused/",
        "audience": "urn:li:person:Ab3-x_9",
        "verified": true
      },
      "events": [
        {
          "what": "written",
          "at": "2026-12-25T19:28:35Z",
          "url": "http://127.0.0.1:38931/posts/refused/",
          "sha256": "71f3074c03e9a1923a2af8016e1f13106e939238bb71e4612e9dcc0be9aed302"
        },
        {
          "what": "verified",
          "at": "2026-12-25T19:28:35Z",
          "url": "http://127.0.0.1:38931/posts/refused/",
          "sha256": "71f3074c03e9a1923a2af8016e1f13106e939238bb71e4612e9dcc0be9aed302"
        }
      ],
      "attempts": [
        {
          "nonce": "516a1311703de1f7599ed759",
          "step": "share",
          "audience": "urn:li:person:Ab3-x_9",
          "text": "Words on refused.",
          "at": "2026-12-25T19:28:36Z",
          "deadline": "2026-12-25T19:29:36Z",
          "machine": "laptop"
        }
      ],
      "outcomes": [
        {
          "nonce": "516a1311703de1f7599ed759",
          "verdict": "refused",
          "at": "2026-12-25T19:28:36Z",
          "detail": "LinkedIn answered 401: Unauthorized",
          "fix": "Sign in again with `copydesk login`, and renew LINKEDIN_ACCESS_TOKEN wherever it is set."
        }
      ]
    }
beside:
  www/.copydesk-site.json: |
    {"version":1,"source":null,"files":{".nojekyll":["empty",null,0,"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"],"404.html":["3fbd528700decf20e2019cff",null,8306,"c313538a19737126338ae428465d745e9410e57a"],"feed.xml":["fecdae4eda325cd6e4bd07cf",null,2128,"7d6aa19eceb76021b5efedd1330760d23c3127a5"],"index.html":["625eadf9fae6d25f684a30c4",null,1994,"f87c684cc4780375cde0346473d804b7265088ab"],"posts/first/index.html":["f3c73fdd205d9156a13d5182","8bea95b77526902c",417,"3636ef1df131d69eaf1e22fbbf85816220160743"],"posts/owed/index.html":["45a2fdf4f44b00b139fcff2a","48ab43839cc3a6a8",1663,"e67c3b10379d0810e30c86ea359698db56a902d4"],"posts/refused/index.html":["f91c724d4ecea460787ea5a5","c0a5186033a1c2a2",1678,"85fd791493ea633525be1e4143342f3719e712a0"],"posts/renamed/index.html":["8e1f37c8ec09a5aa7aa55d41","8bea95b77526902c",1663,"0db6d4ee3b9c8eb032611a574c800824c5ab0453"],"posts/unknown/index.html":["09435a6c2d4e78c0446e4553","2890c6fbc0513a83",1678,"9a94c6d1cf7b38c7460c1ace1f6452c15d2d520e"],"sitemap.xml":["f3b2bb632bf5f2fbe34e08c8",null,620,"75c4df5fa215ad7bbb939729e355cdc7681f7a5b"],"style.css":["8defa5f57682f98735ab9ac4",null,7275,"b4eead10f7c441d72a6b9b45a3a0f77fd7dfe8d0"],"tags/index.html":["c4e150dba07ef072bf3bb754",null,1026,"bf65c35d6251cbafb0adfb7e30fb800ae5543469"]}}
  linkedin/shares/1798226913492573481.json: '{"urn":"urn:li:share:1798226913492573481","activity":"urn:li:activity:3596453826985146962","author":"urn:li:person:Ab3-x_9","text":"Words on first.","commentary":"Words on first.","image":null,"alt":"","created":1798226913.4925869,"comments":[{"id":"1798226913660851481","actor":"urn:li:person:Ab3-x_9","text":"http://127.0.0.1:38931/posts/first/","created":1798226913.660863}],"version":1}'
  linkedin/shares/1798226914842892481.json: '{"urn":"urn:li:share:1798226914842892481","activity":"urn:li:activity:3596453829685784962","author":"urn:li:person:Ab3-x_9","text":"Words on withdrawn.","commentary":"Words on withdrawn.","image":null,"alt":"","created":1798226914.8429074,"comments":[{"id":"1798226915010492481","actor":"urn:li:person:Ab3-x_9","text":"http://127.0.0.1:38931/posts/withdrawn/","created":1798226915.010505}],"version":1}'
  linkedin/shares/1798226916865077481.json: '{"urn":"urn:li:share:1798226916865077481","activity":"urn:li:activity:3596453833730154962","author":"urn:li:person:Ab3-x_9","text":"Words on owed.","commentary":"Words on owed.","image":null,"alt":"","created":1798226916.8652518,"comments":[],"version":1}'
  linkedin/shares/1798226917834969481.json: '{"urn":"urn:li:share:1798226917834969481","activity":"urn:li:activity:3596453835669938962","author":"urn:li:person:Ab3-x_9","text":"Words on unknown.","commentary":"Words on unknown.","image":null,"alt":"","created":1798226917.8349833,"comments":[],"version":1}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000001-baeca5c1._start_-e6739a45c55d17089749.json: '{"version": 1, "node": "__start__", "update": {"basis": "be2c4840cd4d3aca75a3c2edbded84375de6419085e68b634637b46fa87d0376", "files": {"content/linkedin/interrupted.txt": "f29ef4e0df968e1cd312b3f22e9b594db1133d16c75613cccebcb615dc742faf", "content/posts/interrupted.md": "c40530bf91014b40503266e0f15fc0fa4f67574c962696b763c32e8589c8ffbc"}, "budget": 2, "left": 2}, "targets": ["draft"], "error": null}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000001-baeca5c1.json: '{"version": 1, "id": "0000000001-baeca5c1", "parent": null, "created_at": 1798226919.8916452, "source": "input", "step": -1, "values": {"rounds": []}, "input": {"basis": "be2c4840cd4d3aca75a3c2edbded84375de6419085e68b634637b46fa87d0376", "files": {"content/linkedin/interrupted.txt": "f29ef4e0df968e1cd312b3f22e9b594db1133d16c75613cccebcb615dc742faf", "content/posts/interrupted.md": "c40530bf91014b40503266e0f15fc0fa4f67574c962696b763c32e8589c8ffbc"}, "budget": 2, "left": 2}, "ready": ["__start__"], "arrived": {}, "last": ["__start__"]}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000002-baeca5c1.draft-7743ce348d9284d677a1.json: '{"version": 1, "node": "draft", "update": {"files": {"content/linkedin/interrupted.txt": "f29ef4e0df968e1cd312b3f22e9b594db1133d16c75613cccebcb615dc742faf", "content/posts/interrupted.md": "c40530bf91014b40503266e0f15fc0fa4f67574c962696b763c32e8589c8ffbc"}}, "targets": ["rules"], "error": null}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000002-baeca5c1.json: '{"version": 1, "id": "0000000002-baeca5c1", "parent": "0000000001-baeca5c1", "created_at": 1798226919.8927536, "source": "loop", "step": 0, "values": {"rounds": [], "basis": "be2c4840cd4d3aca75a3c2edbded84375de6419085e68b634637b46fa87d0376", "files": {"content/linkedin/interrupted.txt": "f29ef4e0df968e1cd312b3f22e9b594db1133d16c75613cccebcb615dc742faf", "content/posts/interrupted.md": "c40530bf91014b40503266e0f15fc0fa4f67574c962696b763c32e8589c8ffbc"}, "budget": 2, "left": 2}, "input": {}, "ready": ["draft"], "arrived": {}, "last": ["__start__"]}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000003-baeca5c1.json: '{"version": 1, "id": "0000000003-baeca5c1", "parent": "0000000002-baeca5c1", "created_at": 1798226919.8954697, "source": "loop", "step": 1, "values": {"rounds": [], "basis": "be2c4840cd4d3aca75a3c2edbded84375de6419085e68b634637b46fa87d0376", "files": {"content/linkedin/interrupted.txt": "f29ef4e0df968e1cd312b3f22e9b594db1133d16c75613cccebcb615dc742faf", "content/posts/interrupted.md": "c40530bf91014b40503266e0f15fc0fa4f67574c962696b763c32e8589c8ffbc"}, "budget": 2, "left": 2}, "input": {}, "ready": ["rules"], "arrived": {}, "last": ["draft"]}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000003-baeca5c1.rules-6c621d1a05138a7888d3.json: '{"version": 1, "node": "rules", "update": {"files": {"content/linkedin/interrupted.txt": "f29ef4e0df968e1cd312b3f22e9b594db1133d16c75613cccebcb615dc742faf", "content/posts/interrupted.md": "c40530bf91014b40503266e0f15fc0fa4f67574c962696b763c32e8589c8ffbc"}, "ruled": [{"rule": "no-cover", "severity": "warning", "file": "content/posts/interrupted.md", "line": 1, "message": "It has no cover. Set `cover` to an image."}], "may_judge": true, "checked": null, "reviewed": null, "seen": null, "built": null}, "targets": ["checker", "reviewer", "browser", "build"], "error": null}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000004-baeca5c1.browser-d4c3e8a11256ab82a4fc.json: '{"version": 1, "node": "browser", "update": {"seen": null}, "targets": [], "error": null}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000004-baeca5c1.build-44575cf5b28512d75644.json: '{"version": 1, "node": "build", "update": {"built": null}, "targets": [], "error": null}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000004-baeca5c1.checker-d2d2328e3359f3de3515.json: '{"version": 1, "node": "checker", "update": {"checked": {"findings": [], "model": "checker", "tokens_in": 100, "tokens_out": 20}}, "targets": [], "error": null}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000004-baeca5c1.json: '{"version": 1, "id": "0000000004-baeca5c1", "parent": "0000000003-baeca5c1", "created_at": 1798226919.9004784, "source": "loop", "step": 2, "values": {"rounds": [], "basis": "be2c4840cd4d3aca75a3c2edbded84375de6419085e68b634637b46fa87d0376", "files": {"content/linkedin/interrupted.txt": "f29ef4e0df968e1cd312b3f22e9b594db1133d16c75613cccebcb615dc742faf", "content/posts/interrupted.md": "c40530bf91014b40503266e0f15fc0fa4f67574c962696b763c32e8589c8ffbc"}, "budget": 2, "left": 2, "ruled": [{"rule": "no-cover", "severity": "warning", "file": "content/posts/interrupted.md", "line": 1, "message": "It has no cover. Set `cover` to an image."}], "may_judge": true, "checked": null, "reviewed": null, "seen": null, "built": null}, "input": {}, "ready": ["browser", "build", "checker", "reviewer"], "arrived": {}, "last": ["rules"]}'
  blog/.git/copydesk/runs/interrupted-d512d96ea31ab0b9bb9b/0000000004-baeca5c1.reviewer-2d70999ae1805e4bcef9.json: '{"version": 1, "node": "reviewer", "update": {}, "targets": [], "error": "Held(\"the reviewer''s server at 127.0.0.1:36481 answered 400: scripted failure\")"}'
home:
  .config/copydesk/linkedin.json: |
    {
      "version": 1,
      "access_token": "not-a-real-token",
      "author": "urn:li:person:Ab3-x_9",
      "expires": "2027-02-01T00:00:00+00:00",
      "scopes": [
        "w_member_social"
      ]
    }
