# Model-labelled cases that the threshold of `claims` was chosen on. All people, firms and laws are invented.
# `corpus` names a post of the test corpus as the source.
- kind: blog
  corpus: posts/jekyll/2018-02-19-meet-jekyll-s-new-lead-developer.markdown
  supported:
    - Parker is stepping down after more than five years at the head of Jekyll, and Olivia, the project's community lead, takes over.
    - The new lead has a background in the Node.js world and helped to run JSConf EU without pay.
    - The outgoing maintainer expects the project to keep its focus on simplicity, and thanks the community for his time in charge.
  unsupported:
    - Parker is stepping down after more than five years at the head of Jekyll, and Tom Preston-Werner, the project's community lead, takes over.
    - The new lead has a background in the Python world and helped to run JSConf EU without pay.
    - The outgoing maintainer doubts that the project will keep its focus on simplicity, and thanks the community for his time in charge.
- kind: blog
  corpus: posts/rust-blog/Rustup-1.25.1.md
  supported:
    - Rustup 1.25.1 undoes a speed-up from the release before it, because nested Cargo calls could end up with the wrong toolchain.
    - The maintainers would like to bring the optimisation back later, once it can be done safely.
    - Existing users can upgrade with a single command after closing their editor.
  unsupported:
    - Rustup 1.25.1 extends a speed-up from the release before it, because nested Cargo calls could end up with the wrong toolchain.
    - Version 1.25.0 made builds of crates with few dependencies faster by skipping the proxies.
    - Rustup 1.24.0 began to set the RUSTC and RUSTDOC variables in order to speed builds up.
- kind: chat
  source: |
    Nadia: are we still on for saturday?
    Tom: ugh about that. my sister's moving and I promised to drive the van
    Nadia: all day??
    Tom: till 4 or so
    Priya: the climbing gym shuts at 5 on saturdays, no point
    Nadia: sunday then
    Priya: I can do the morning, lunch at my in-laws at 1
    Tom: 10 works. can someone lend me shoes, mine fell apart
    Priya: Raj has a spare pair, 43
    Tom: perfect, lifesaver
    Nadia: I'll book. it's 12 each, send it whenever
    Tom: coffee's on me after
  supported:
    - Tom is helping his sister move on Saturday, so the three friends will go climbing on Sunday morning instead.
    - Nadia will make the reservation, and Tom will borrow Raj's shoes.
    - Priya has a family lunch on Sunday. Tom offers to pay for coffee.
  unsupported:
    - Tom is helping his brother move on Saturday, so the three friends will go climbing on Sunday morning instead.
    - Priya will make the reservation, and Tom will borrow Raj's shoes.
    - Priya has a family dinner on Sunday. Tom offers to pay for coffee.
- kind: news
  source: |
    Passengers on the Kelmouth line face six more weeks of replacement buses after engineers found that last month's floods had washed away more of the embankment at Dray Bridge than first thought.

    The line, which carries about 9,000 people a day, had been due to reopen on Monday. Northern Track, which maintains it, said that divers had discovered a void four metres wide beneath one of the piers.

    "We cannot run a train over that, and I am sorry," said its regional director, Helen Achterberg. "We will work around the clock."

    The repair bill has risen from £3m to £7.5m. The government has agreed to meet half of it.

    Traders in Kelmouth say that takings have dropped by a third since the closure. Owen Pryce, who runs a cafe opposite the station, has let two of his five staff go. "Nobody gets off a bus after ninety minutes and fancies a stroll," he said.

    The town's MP, Dana Whitlock, told the Commons that warnings about the drainage at the site had been sitting in a drawer since 2019, and called for an independent inquiry. The rail minister, Colin Baird, said that he saw no need for one, but promised to publish the inspection records.

    Season ticket holders will get their money back for the whole period. Forecasters expect a dry fortnight, which should help the work.
  supported:
    - A flood-damaged railway will stay shut for longer than planned after a large cavity was found under a bridge, and the cost of mending it has more than doubled.
    - Local businesses are suffering from the closure, and one cafe owner has had to cut jobs.
    - Dana Whitlock accused the authorities of ignoring earlier warnings, but the minister turned down her demand for an inquiry.
  unsupported:
    - A fire-damaged railway will stay shut for longer than planned after a large cavity was found under a bridge, and the cost of mending it has more than doubled.
    - Local businesses are suffering from the closure, and one hotel owner has had to cut jobs.
    - Helen Achterberg accused the authorities of ignoring earlier warnings, but the minister turned down her demand for an inquiry.
- kind: law
  source: |
    SECTION 1. SHORT TITLE. This Act may be cited as the "Rural Pharmacy Access Act".

    SEC. 2. GRANTS. (a) In General.--The Secretary of Health shall establish a program under which the Secretary awards grants, on a competitive basis, to eligible entities for the purpose of opening or maintaining a pharmacy in a county with a population of fewer than 20,000.
    (b) Eligible Entity.--In this section, the term "eligible entity" means a pharmacy that (1) is licensed under State law; and (2) is not owned or controlled by a person that operates more than 10 pharmacies.
    (c) Amount.--No grant under this section may exceed $250,000, and no entity may receive more than one such grant in any 5-year period.
    (d) Prohibited Uses.--Amounts awarded may not be used for the purchase of real property or the repayment of debt.

    SEC. 3. LOAN REPAYMENT. The Secretary shall repay not more than $30,000 of the educational loans of a pharmacist for each year in which the pharmacist is employed full time by a recipient of a grant, for a period not to exceed 4 years.

    SEC. 4. REPORT. Not later than 2 years after the date of enactment of this Act, the Comptroller General shall submit to Congress a report on the effect of the program on the distance that residents travel to fill a prescription.

    SEC. 5. SUNSET. The authority under this Act shall terminate on September 30, 2034.
  supported:
    - The Rural Pharmacy Access Act funds drugstores in thinly populated counties, while shutting out large chains and barring recipients from spending the money on land or debts.
    - The bill helps pharmacists who work at funded stores to pay off their student loans for up to four years.
    - Lawmakers are to be told within two years how the scheme has affected patients' journeys, and it ends in 2034.
  unsupported:
    - The Rural Pharmacy Access Act funds drugstores in thinly populated counties, while shutting out large chains and allowing recipients to spend the money on land or debts.
    - The bill helps pharmacists who work at funded stores to pay off their mortgages for up to four years.
    - The Secretary of Health must report to lawmakers within two years on how the scheme has affected patients' journeys, and it ends in 2034.
- kind: meeting
  source: |
    Project Manager: Okay, um, so the kettle. Where are we on cost?
    Industrial Designer: Well with the steel body we're at, uh, nineteen euros a unit.
    Project Manager: And we've got sixteen. So.
    Industrial Designer: Yeah. Plastic gets us to fourteen fifty.
    Marketing: I mean people hate plastic, that's the one thing that came out of the survey. Seventy percent said it, it makes the water taste funny.
    Project Manager: Hmm.
    User Interface: What if we lose the display? Nobody needs to, like, read the temperature. Three lights would do.
    Industrial Designer: That's three euros fifty right there.
    Marketing: I liked the display. But, yeah, if it's that or the steel, keep the steel.
    Project Manager: Right, so steel, no screen, lights. What about the keep-warm thing?
    User Interface: It's just software, it's free basically.
    Project Manager: Then it stays. Colours?
    Marketing: Young people want bright ones, but they don't buy kettles. So black and cream to start.
    Industrial Designer: Fine by me. I can have a model for the twelfth.
    Project Manager: Great. And I'll, uh, I'll tell management we're on budget.
  supported:
    - To get the kettle within budget, the team dropped the screen rather than switch to a plastic body, which customers dislike.
    - The User Interface designer suggested replacing the display with a few lights, and Marketing reluctantly agreed.
    - The group kept the keep-warm function since it costs next to nothing, and chose two colours for the launch.
  unsupported:
    - To get the kettle within budget, the team dropped the screen rather than switch to a glass body, which customers dislike.
    - The Project Manager suggested replacing the display with a few lights, and Marketing reluctantly agreed.
    - The group kept the keep-warm function although it is expensive, and chose two colours for the launch.
- kind: paper
  source: |
    Pruning removes weights from a trained neural network in order to reduce its cost at inference. Existing criteria rank weights by magnitude or by a second-order estimate of the loss, and both require several rounds of retraining to recover accuracy. We observe that the sign of a weight's gradient stabilises early in training for those weights that turn out to matter, and keeps oscillating for the others. Building on this, we introduce FlipCount, which tallies sign changes over the first five epochs and discards the weights with the highest tallies, once, with no retraining. On CIFAR-100 and ImageNet, FlipCount removes 90% of the parameters of a ResNet-50 at a loss of under one point of accuracy, matching iterative magnitude pruning at a sixth of its training cost. On transformers the gains are smaller, which we trace to the attention layers. We provide no theoretical guarantee, and leave structured sparsity to future work.
  supported:
    - The authors propose a cheap one-shot way to sparsify networks, based on how often gradients change direction early in training.
    - FlipCount is as accurate as iterative magnitude pruning on image benchmarks while being far cheaper, though it helps less for transformers.
    - An empirical study shows that important weights can be recognised within the first few epochs.
  unsupported:
    - The authors propose a cheap one-shot way to sparsify networks, based on how often gradients change direction late in training.
    - FlipCount is as accurate as iterative magnitude pruning on speech benchmarks while being far cheaper, though it helps less for transformers.
    - A formal proof shows that important weights can be recognised within the first few epochs.
- kind: play
  source: |
    DUKE ORSAN: What news, good Fenwick? Thou art pale as milk.
    FENWICK: My lord, the fleet is scattered off the cape,
    And of thy twenty sail but six came home.
    DUKE ORSAN: And what of Leon? Speak, what of my son?
    FENWICK: He lives, my lord, but lies in Tunis, chained.
    The corsair asks ten thousand crowns for him.
    DUKE ORSAN: My coffers echo. I have not the tithe.
    ISMENE: Then sell my jewels, father, and my lands.
    I'll not wear pearls while Leon weareth iron.
    DUKE ORSAN: They are thy dowry, child. Count Berold's love
    Will cool as fast as thy estate doth shrink.
    ISMENE: Then let it freeze. I never wished it warm.
    FENWICK: I'll bear the gold myself, and sail tonight.
    DUKE ORSAN: Go, and my blessing. Ismene, come within.
    FENWICK: [Aside] Ten thousand crowns, and I alone to count them!
    The boy may rot. I am for Venice bound.
  supported:
    - Fenwick tells the Duke that most of his ships are lost and that his son is being held for ransom.
    - Ismene offers to give up her dowry to free her brother, even if it costs her a suitor.
    - Fenwick volunteers to deliver the money, but secretly plans to steal it.
  unsupported:
    - Fenwick tells the Duke that most of his ships are lost and that his daughter is being held for ransom.
    - Ismene refuses to give up her dowry to free her brother, since it would cost her a suitor.
    - Count Berold volunteers to deliver the money, but secretly plans to steal it.
