# Model-labelled cases that nothing is tuned on. Each unsupported summary is a supported one with one small edit, in
# this order: a swapped entity, an antonym, an inserted fact, a negation. All people, firms and laws are invented.
- kind: news
  source: |
    Hundreds of households in Carrow Vale spent a third night away from home on Sunday, as engineers struggled to draw down a reservoir whose spillway partly gave way during last week's storms.

    About 1,400 people were told to leave on Friday afternoon after a dog walker noticed slabs of concrete lifting from the face of the Ennick dam and rang the emergency services. Most have gone to friends or relatives. Around ninety are sleeping at a leisure centre in neighbouring Thorley, where volunteers have been cooking round the clock.

    Twelve pumps, some brought from as far away as the coast, have lowered the water by a little over two metres. The Waterways Trust, which owns the 160-year-old structure, says that it must fall by six before anyone can go back. A military helicopter has dropped four hundred bags of gravel into the gap.

    "We are winning, but slowly, and the forecast is not our friend," said Deputy Chief Constable Helen Abara. More thunderstorms are expected on Tuesday. She said that twenty-two residents had turned down repeated requests to go, and that they were putting her officers' lives at risk as well as their own. Police have no power to remove them. Drones are being flown over the empty streets, and there have been no reports of break-ins.

    Residents were allowed in for fifteen minutes on Saturday to fetch pets and medicines, but the visits were stopped after several people failed to come out again.

    Questions are being asked about upkeep. Photographs taken two summers ago show shrubs sprouting between the panels of the spillway. The trust's chief executive, Martin Voss, said that an independent engineer had gone over the dam in November and found nothing of concern. He added that the trust's grant had shrunk by a fifth in ten years.

    The environment minister, Priya Nand, who visited on Sunday morning, promised a review of all dams of the same design, but would not be drawn on whether shops would be compensated. Joan Tiller, who runs the bakery on Bridge Street, said she had thrown away a week's stock. "My insurer says that as nothing has actually flooded, there is nothing to claim for," she said.

    The railway through the valley remains shut, and buses are running in its place. The primary school, which stands directly below the dam, had already broken up for the holidays.
  supported:
    - A town has been evacuated after storms damaged a dam, with the alarm raised by a member of the public. Some evacuees are being put up in a sports centre in Thorley.
    - Emergency crews have brought the reservoir's level down, though not yet far enough for people to return, and further bad weather is on its way.
    - A senior police officer criticised a small group of locals who are refusing to leave. A minister has pledged that similar dams will be examined.
    - The dam's owner defended its maintenance record, saying that a recent inspection raised no worries and that its funding has been cut.
  unsupported:
    - A town has been evacuated after storms damaged a dam, with the alarm raised by a trust engineer. Some evacuees are being put up in a sports centre in Thorley.
    - Emergency crews have brought the reservoir's level down, though not yet far enough for people to return, and calmer weather is on its way.
    - A senior police officer criticised a small group of locals who are refusing to leave. A minister has pledged that similar dams will be examined and that the trust will be fined.
    - The dam's owner defended its maintenance record, saying that a recent inspection raised no worries and that its funding has not been cut.
- kind: podcast
  source: |
    Tom: Okay, we're rolling. So today I've got Ines Barros, who translates novels, Portuguese into English mostly, and who I've been trying to get on for about a year.
    Ines: I kept having deadlines.
    Tom: You kept having deadlines. So how do you get into this? Is there a school?
    Ines: There are schools, I just didn't go to one. I was a pharmacist. Nine years behind a counter in Leeds. And my grandmother had this book she loved, a sort of village saga, and my kids couldn't read it, they've only got kitchen Portuguese. So I did a chapter for them one Christmas.
    Tom: And they loved it.
    Ines: They did not get past page two. But I was hooked. I did the whole thing on the bus over three years and sent it to thirty publishers.
    Tom: And?
    Ines: Twenty-nine nothings and one tiny press in Cork. They printed five hundred copies. I think I own about eighty.
    Tom: [laughs] So when did you hang up the white coat?
    Ines: Not till the fourth book. That one got on a prize list, didn't win, but suddenly people answered my emails.
    Tom: Can we talk money? People never do.
    Ines: Oh, gladly. You're paid by the thousand words, and a fat novel is maybe six months, and it comes out at a bit under half what I made handing out antibiotics. What keeps the lights on is the dull stuff. Leaflets for medicines, funnily enough. Two days a week I do side effects.
    Tom: Royalties?
    Ines: I've had one cheque. It bought a kettle.
    Tom: What's the hardest thing on the page? I'd guess jokes.
    Ines: Everybody guesses jokes. Jokes are fine, you throw it out and write another one. It's swearing. There's no exchange rate. Something an aunt says at lunch in Porto would get you thrown out of a pub here. So I go by how the other people in the room react.
    Tom: Do you ask the authors?
    Ines: I save it all up and send one list at the very end. If you ask as you go they start rewriting. The worst ones are the ones with good English, because they have opinions. The dead are a delight.
    Tom: And do you read the book first?
    Ines: No! And colleagues are horrified. I want to be surprised where the reader's surprised. Then I go back and fix all the things I got wrong because I didn't know who the murderer was. Four drafts, usually, and the last one I read aloud to the dog.
    Tom: I have to ask about the machines.
    Ines: You do, it's the law. Look, for the leaflets they're already better than I'd like. That work will be gone in five years. For novels, I had a publisher send me a machine draft to tidy up for a third of the fee, and it took me longer than starting from scratch. Every sentence was fine and they were all the same sentence. So I turn those down now.
    Tom: What would you change about the business?
    Ines: Name on the cover. That's it. It costs nothing. They think readers are scared of translations, and there's just no sign that they are. Under-thirty-fives buy more of them than anybody.
    Tom: What's next?
    Ines: Poems, for the first time, by a woman from Mozambique. Out in the spring. I'm terrified.
    Tom: Ines Barros, thank you.
  supported:
    - Ines Barros left a career in pharmacy to become a literary translator, having started with a favourite book of her grandmother's.
    - The guest says that translating fiction pays poorly, so she supports herself with medical work. She finds profanity harder to carry over than humour.
    - She describes her method, which involves several drafts and holding her questions for the writer until she has finished.
    - Barros expects automation to take over her commercial work, and wants translators to be credited on the front of books.
  unsupported:
    - Ines Barros left a career in pharmacy to become a literary translator, having started with a favourite book of her children's.
    - The guest says that translating fiction pays poorly, so she supports herself with medical work. She finds profanity easier to carry over than humour.
    - She describes her method, which involves several drafts, a visit to the novel's setting, and holding her questions for the writer until she has finished.
    - Barros does not expect automation to take over her commercial work, and wants translators to be credited on the front of books.
- kind: bill
  source: |
    SECTION 1. SHORT TITLE.
    This Act may be cited as the "Rural Pharmacy Continuity Act".

    SEC. 2. GRANTS.
    (a) In General.--The Secretary of Health shall establish a program under which the Secretary awards grants, on a competitive basis, to eligible pharmacies for the purposes described in subsection (c).
    (b) Eligibility.--A pharmacy is eligible if it (1) is located not less than 15 miles from any other retail pharmacy; (2) is not owned or controlled by an entity that operates more than 5 pharmacies; and (3) has been in operation for the 2 years preceding the application.
    (c) Use of Funds.--Amounts may be used to (1) recruit or retain a licensed pharmacist; (2) acquire refrigeration or remote dispensing equipment; or (3) deliver prescriptions to persons unable to travel. No amount may be used to acquire real property or to retire debt.
    (d) Priority.--The Secretary shall give preference to applicants serving counties in which more than one quarter of residents have attained 65 years of age.
    (e) Limitation.--No grant shall exceed $150,000 in any fiscal year.

    SEC. 3. NOTICE OF CLOSURE.
    (a) The operator of any pharmacy described in section 2(b)(1) shall, not later than 90 days before ceasing operations, furnish written notice to each patient and to the State board of pharmacy.
    (b) Subsection (a) shall not apply where closure results from fire, flood, or the death of the operator.
    (c) An operator who fails to comply shall be liable for a civil penalty of not more than $10,000.

    SEC. 4. LOAN REPAYMENT.
    Section 41 of the Health Workforce Act is amended by inserting "pharmacists," after "dentists," so that such persons may obtain repayment of educational loans in return for 3 years of service in a shortage area.

    SEC. 5. REPORT.
    Not later than 2 years after enactment, the Comptroller General shall submit to Congress a study of the effect of reimbursement practices of benefit managers on closures of rural pharmacies.

    SEC. 6. FUNDING; SUNSET.
    There is authorized to be appropriated $40,000,000 for each fiscal year, to be offset from unobligated balances of the Department. The authority under section 2 shall terminate 6 years after enactment.
  supported:
    - The bill directs the Secretary of Health to fund isolated, independent drugstores. It also requires the Comptroller General to report on how payment practices affect closures.
    - The Act creates a temporary grant program that favors pharmacies in areas with older populations.
    - Remote pharmacies must warn their customers before shutting down or face a fine, with exceptions for certain disasters.
    - The measure makes pharmacists who work in underserved places eligible for help with student debt, and lets grants pay for staff, equipment and home delivery.
  unsupported:
    - The bill directs the Secretary of Health to fund isolated, independent drugstores. It also requires the State board of pharmacy to report on how payment practices affect closures.
    - The Act creates a permanent grant program that favors pharmacies in areas with older populations.
    - Remote pharmacies must warn their customers and hold a public hearing before shutting down or face a fine, with exceptions for certain disasters.
    - The measure makes pharmacists who work in underserved places eligible for help with student debt, and does not let grants pay for staff, equipment and home delivery.
- kind: chat
  source: |
    Nora: guys are we still on for the cabin this weekend
    Felix: yes!! but my car's at the garage till monday, gearbox again
    Nora: ugh
    Jun: I can take my mum's van, fits all of us
    Felix: legend
    Jun: can't leave before 6 on friday tho, got a shift
    Nora: fine by me. I'll do the food shop, just send me 20 each
    Felix: sent. is Bea coming?
    Nora: nope, her sister's wedding
    Felix: oh right. can I bring Pickle?
    Nora: owner says no dogs, sorry :(
    Felix: ok he can stay with my neighbour
    Jun: bring jumpers btw, it's going to be freezing
  supported:
    - Jun will drive everyone to the cabin on Friday evening because Felix's car is being repaired.
    - Nora will buy the groceries for the trip. Jun warns that the weather will be cold.
    - Bea will miss the weekend away because of a family wedding.
    - Felix will leave his dog with a neighbour, as it is not allowed at the cabin.
  unsupported:
    - Jun will drive everyone to the cabin on Friday evening because Nora's car is being repaired.
    - Nora will buy the groceries for the trip. Jun warns that the weather will be mild.
    - Bea will miss the weekend away because of a family wedding in Italy.
    - Felix will not leave his dog with a neighbour, as it is not allowed at the cabin.
- kind: abstract
  source: |
    Pruning removes weights from a trained network to cut the cost of inference, and is usually judged by average accuracy alone. We ask what is lost when that average is preserved. Across three speech recognisers and eleven accents, we find that removing 80% of weights raises overall word error by under one point, while error for the three least represented accents nearly doubles. Quantisation to eight bits shows no such disparity. We trace the effect to small-magnitude weights in the early layers, which are active mainly on rare inputs and are the first to be discarded. We propose Tally, a criterion that scores each weight by its largest contribution to any cluster of inputs, rather than by its mean. The clusters are found automatically, so no demographic annotation is needed. Tally closes two thirds of the gap at equal sparsity and adds 4% to pruning time. We have not examined languages other than English.
  supported:
    - The paper shows that pruning speech models disproportionately harms speakers with uncommon accents.
    - The authors introduce a pruning criterion that narrows the disparity between accents at little extra cost.
    - The study, on English speech recognition, attributes the uneven damage to the removal of small weights that matter for rare inputs.
    - The proposed method groups inputs by itself and works without labels about the speakers.
  unsupported:
    - The paper shows that quantising speech models disproportionately harms speakers with uncommon accents.
    - The authors introduce a pruning criterion that narrows the disparity between accents at great extra cost.
    - The study, on English speech recognition and image captioning, attributes the uneven damage to the removal of small weights that matter for rare inputs.
    - The proposed method groups inputs by itself and does not work without labels about the speakers.
- kind: play
  source: |
    ORSOLA: What, brother, booted, and the moon not down?
    LEANDRO: I ride for Mantua ere the household wake.
    ORSOLA: And leave thy bride to wed an empty chair?
    LEANDRO: She is my father's choice and none of mine. He loves her vineyards; let him marry those. My heart is lodged with Livia, the glover's child, and has been since the Easter fair.
    ORSOLA: He'll cut thee off without a groat.
    LEANDRO: So let him. I have two hands.
    ORSOLA: And never used them yet. Here, take this chain; it was our mother's. Sell it, and not for wine.
    LEANDRO: Sweet sister! Thou'lt not tell?
    ORSOLA: I'll say thou hast a fever and must not be seen. That buys thee until noon.
    [Exit LEANDRO. GRIMALDO comes from behind the hanging.]
    GRIMALDO: A steward hears much, lady, that counts the spoons by night.
    ORSOLA: How long hast thou stood there?
    GRIMALDO: From boots to fever. My tongue is a restless beast, yet fifty ducats would stable it.
    ORSOLA: And what would stable mine, that saw thee sell my father's wine and fill the casks with water? Wake him, and we'll tell our tales together.
    GRIMALDO: Now I bethink me, I have slept all night.
    ORSOLA: Then sleep again. Poor fool, I envy him that rides. Were I a son, I had been gone these seven years.
  supported:
    - Leandro flees before dawn to escape an arranged marriage, because he loves a glover's daughter.
    - Orsola helps her brother by giving him a family keepsake, and later admits that she is jealous of his freedom.
    - The steward, who has overheard the siblings, demands money for his silence.
    - Orsola silences Grimaldo by threatening to expose his theft. She plans to cover for Leandro by pretending that he is ill.
  unsupported:
    - Leandro flees before dawn to escape an arranged marriage, because he loves a steward's daughter.
    - Orsola hinders her brother by taking from him a family keepsake, and later admits that she is jealous of his freedom.
    - The steward, who has overheard the siblings, demands money and Orsola's hand for his silence.
    - Orsola silences Grimaldo by threatening to expose his theft. She does not plan to cover for Leandro by pretending that he is ill.
- kind: meeting
  source: |
    Project Manager: Right, um, is everybody here? Okay. So this is the third meeting on the kettle, and we need to come out of it with an actual, you know, a thing. Marketing, do you want to start?
    Marketing: Sure. So we had a hundred and twenty people in, and, uh, the top complaint by a mile is noise. Then limescale. And nobody, I mean like four people, wanted it to talk to their phone.
    User Interface: Oh, that's a shame.
    Marketing: Sorry. I know you'd drawn the screens.
    Project Manager: So do we kill the app?
    Industrial Designer: Please. The radio chip is two euros by itself.
    Project Manager: Okay, it's gone. What else?
    Marketing: The older group, over sixties, said a full one's too heavy to lift. And the younger ones mostly care what it looks like on the counter.
    Industrial Designer: Mm-hmm. So on the body. I looked at glass, steel and plastic. Glass is lovely for a week and then you see all the scale. Steel is, it's tough, but it rings, it's the loudest of the three, and it's heavy. So I'd go with a double wall in plastic. It's quiet and the outside stays cool.
    Marketing: Plastic says cheap, though. I'd really rather have steel.
    Industrial Designer: We could do a steel band round the base. Just a trim.
    Marketing: Yeah, okay. I can live with that.
    Project Manager: Good. And size?
    Industrial Designer: Down from one point seven litres to one point two. That helps the weight as well.
    User Interface: Can I do controls? So I had a dial with five temperatures, for green tea and so on, and a little display.
    Project Manager: What does the display cost?
    Industrial Designer: One eighty.
    Project Manager: Hmm. Because, I should have said, I had an email from upstairs this morning, and we've now got fourteen euros a unit to build it, not sixteen.
    Marketing: What? And the shop price?
    Project Manager: Stays at forty.
    User Interface: Well, then, um, lose the display, keep the dial, and have a ring of light that changes colour. That's pennies.
    Marketing: And a beep when it's done?
    User Interface: I'd say no beep. If we're selling it as the quiet one.
    Marketing: Fair.
    Project Manager: What about the scale?
    Industrial Designer: A mesh in the spout that pops out and goes in the dishwasher. And a wide lid so you can get your hand in.
    Marketing: Could we sell spare ones?
    Project Manager: Let's not get into that today. Colours?
    Marketing: Cream and dark green to start. Red tested really badly.
    Project Manager: Fine. So, for next time. You two make a clay model together, and Marketing, you find out what the competition's decibels are. I'll redo the sums. We meet Thursday week. Thanks, all.
  supported:
    - Marketing reported that users were most bothered by how loud kettles are, and the team dropped the smartphone feature.
    - The group chose a plastic body with a metal accent as a compromise, and made the kettle smaller.
    - Because management had cut the production budget, the screen was replaced with a coloured light.
    - The team agreed on a removable filter to deal with limescale. The two designers will build a prototype before the next meeting.
  unsupported:
    - The Industrial Designer reported that users were most bothered by how loud kettles are, and the team dropped the smartphone feature.
    - The group chose a plastic body with a metal accent as a compromise, and made the kettle larger.
    - Because management had cut the production budget and brought the launch forward, the screen was replaced with a coloured light.
    - The team did not agree on a removable filter to deal with limescale. The two designers will build a prototype before the next meeting.
- kind: earnings
  source: |
    Operator: Good morning, and welcome to the Halden Outdoor third quarter call. All lines are muted. I will now hand over to the chief executive, Ruth Okafor.

    Ruth Okafor: Thank you, and good morning. Before we begin, our remarks include statements about the future, and actual results may differ. It was a quarter of two stories. Net sales were $412 million, up 6% on last year and ahead of the range we gave you in August. Footwear did the heavy lifting, up 19%, and the new trail shoe sold out twice. Tents and sleeping bags were down 14%. Frankly, everybody who wanted a tent bought one three years ago, and they last.

    By region, Europe grew 11% and Asia 23% from a small base. North America was flat, as our wholesale partners continue to order late and order light. Our own stores and website now make up 44% of the business, against 38% a year ago. We opened seven stores and closed two.

    We have also taken a hard decision. We will wind down our bicycle line by next summer. It has lost money in each of the five years we have owned it, and we could not find a buyer. About 130 colleagues are affected. With that, over to Daniel.

    Daniel Weiss: Thanks, Ruth. Gross margin was 47.2%, up 150 basis points. Nearly all of that is ocean freight, where rates have come back to earth, partly offset by markdowns on camping gear. Operating expenses rose 9%, mainly wages in stores and the new warehouse in Ohio, where we ran two buildings side by side for longer than planned. We took an $18 million charge for bicycles. As a result, net income was $21 million against $33 million last year.

    Inventory ended 17% below last year and we are comfortable with it for the first time in a while. We paid off the remaining $60 million of our term loan, so we have no borrowings. The board has kept the dividend at twelve cents. We bought back no shares in the quarter.

    For the full year we now see sales growth of 5 to 6%, where we had said 3 to 5%. We are leaving our profit outlook where it was, given the dollar.

    Operator: Our first question is from Carla Mendes at Brightwater.

    Carla Mendes: Morning. Can you talk about pricing next year, and about tariffs?

    Ruth Okafor: We have put prices up twice in two years and I think the customer has had enough. So nothing is planned. On tariffs, we have been moving shoe production from China to Vietnam, and about seventy percent is there now. The rest goes by the end of next year.

    Carla Mendes: And the warm autumn?

    Daniel Weiss: October was slow for jackets, no question. The first cold week of November got most of it back.

    Operator: Next is Owen Price at Keel Securities.

    Owen Price: With a clean balance sheet, are you shopping?

    Ruth Okafor: After bicycles? No. We will put the money into our own stores, about twenty next year, mostly in Germany and Japan.

    Owen Price: And when does camping turn?

    Ruth Okafor: I have been wrong on that twice. We are not counting on it before the year after next. Thank you all for joining.
  supported:
    - Halden Outdoor's quarterly revenue beat its own forecast, as strong demand for shoes made up for weakness in camping equipment.
    - Cheaper shipping improved margins, but profit fell after a charge for leaving the bike business.
    - The company is now free of debt and has raised its annual revenue guidance.
    - Management intends to hold prices steady and expand its retail network abroad. It is shifting manufacturing out of China.
  unsupported:
    - Halden Outdoor's quarterly revenue beat its own forecast, as strong demand for jackets made up for weakness in camping equipment.
    - Cheaper shipping improved margins, and profit rose after a charge for leaving the bike business.
    - The company is now free of debt, has won a better credit rating, and has raised its annual revenue guidance.
    - Management intends to hold prices steady and expand its retail network abroad. It is not shifting manufacturing out of China.
