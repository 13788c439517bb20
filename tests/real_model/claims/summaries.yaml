# Model-labelled cases that the threshold was not chosen on: loose summaries, most of several sentences, each
# unsupported one with a single fault. All people, firms and laws are invented.
- kind: radio
  source: |
    Maya Lindqvist: Welcome back. My guest spent eleven years as an air traffic controller and now keeps bees, about two hundred hives of them. Dev, how does that happen?
    Dev Raman: Slowly, and then all at once. I had two hives on the garage roof, just to have something to do with my hands after a night shift. People assume I burned out. I didn't, I loved the tower. What happened is my hearing started going in the left ear and I failed the medical.
    Maya Lindqvist: Oh, so it wasn't a choice.
    Dev Raman: Leaving wasn't. They offered me a desk, scheduling, and I lasted, I think, four months.
    Maya Lindqvist: [laughs] Right.
    Dev Raman: And my wife said, you're miserable, go be miserable outdoors.
    Maya Lindqvist: So is there money in honey? I see a jar for twelve dollars and I think somebody's doing fine.
    Dev Raman: Somebody is, it's the shop. No, honey is maybe a fifth of what comes in. The business is pollination. In February I put everything on a truck and drive to the almonds, and the growers pay per hive. That's the mortgage, those five weeks.
    Maya Lindqvist: And that's hard on the bees?
    Dev Raman: It's like an airport, honestly. Every colony in the country in one valley, and whatever one has, they all go home with. My second winter I lost sixty percent.
    Maya Lindqvist: Pesticides?
    Dev Raman: That's what I told everyone. It's what everybody wants it to be. It was mites, and it was mites because I didn't count them. I'd read on some forum that you could skip treating and let the strong ones survive. Terrible advice. Now I've got a checklist, every yard, every three weeks, same as a handover in the tower.
    Maya Lindqvist: And losses now?
    Dev Raman: Twelve, fifteen percent. Which in this trade is bragging.
    Maya Lindqvist: A listener, Carol, asks whether she should get a hive to help save the bees.
    Dev Raman: Carol, I love you, no. Honeybees are livestock. It's like getting chickens to save the birds. The ones in trouble are the wild ones, and your hive eats their lunch. Plant something that flowers in September and leave a corner of the yard messy.
    Maya Lindqvist: Do you miss the planes?
    Dev Raman: I miss the people. It's a quiet job, this. My daughter's coming in with me next spring, so, we'll see if I miss the quiet.
    Maya Lindqvist: Dev Raman, thank you. After the break, why your tap water tastes different in August.
  supported:
    - Dev Raman describes moving from air traffic control to commercial beekeeping after a health problem ended his first career. He explains that most of his income comes from renting hives to growers.
    - The guest talks about a disastrous early winter, which he now blames on his own neglect of parasites. Regular inspections have since brought his losses down sharply.
    - In this episode, the host and a beekeeper discuss the economics of the trade and common myths about it. He advises people who want to help to grow flowers rather than keep a hive.
    - Raman says that he enjoyed his old job and still misses his colleagues. He will soon be joined in the business by a member of his family.
  unsupported:
    - Dev Raman describes moving from air traffic control to commercial beekeeping after a health problem ended his first career. He explains that most of his income comes from selling honey to shops.
    - The guest talks about a disastrous early winter, which he now blames on his own neglect of parasites. Regular inspections have since done little to reduce his losses.
    - In this episode, the host and a beekeeper discuss the economics of the trade and common myths about it. He advises people who want to help to grow flowers and donate to research rather than keep a hive.
    - Raman says that he enjoyed his old job and still misses his colleagues. He will soon be joined in the business by his son.
- kind: judgment
  source: |
    1. The appellant, Mrs Halloran, rented a ground-floor flat from the respondent, Brightwater Homes Ltd, from 2017. In November 2021 she reported damp in the bedroom. The respondent's surveyor visited once and attributed it to her drying clothes indoors. She wrote on five further occasions and had no reply.

    2. In August 2022 she stopped paying rent. The respondent sought possession and arrears of £6,300. She counterclaimed for disrepair. By the time of trial a jointly instructed expert had found that a cracked downpipe had been soaking the wall for at least two years.

    3. The district judge accepted that evidence. He nonetheless dismissed the counterclaim, holding that a landlord is liable only once told of the particular defect, and that the tenant had complained of damp and never of a pipe. He ordered her to leave within 28 days.

    4. Mr Osei, for the appellant, submits that this asks too much of a tenant. Ms Varga, for the respondent, submits that her client acted reasonably in relying on a qualified surveyor, and that any other rule would make landlords insurers.

    5. I prefer Mr Osei's submission. A tenant must say what she sees. It is for the landlord to find out why. Nor can the respondent shelter behind its surveyor, who by his own admission did not go outside.

    6. The appellant also claims for her son's asthma. There was no medical evidence before the judge, and I refuse permission to introduce it now. That part of the appeal fails.

    7. I assess damages at 40% of the rent for twenty months, which is £7,200. As that exceeds the arrears, nothing is owed, and the order for possession must be set aside. I would add that withholding rent is a perilous course and that nothing in this judgment should be taken to encourage it.

    8. The respondent will pay three quarters of the appellant's costs, and will replace the pipe within six weeks.
  supported:
    - A tenant has largely won her appeal against eviction from a damp flat. The court held that reporting the symptoms of a defect is enough to put a landlord on notice.
    - Mrs Halloran was awarded compensation that more than cancels her unpaid rent, but her claim over her child's health was rejected for want of evidence.
    - The landlord had blamed the tenant's laundry for a problem that was really caused by a broken pipe. It must now carry out the repair and bear most of her legal costs.
    - The judge criticised the surveyor's inspection, while cautioning other tenants against refusing to pay rent.
  unsupported:
    - A tenant has largely won her appeal against eviction from a damp flat. The court held that only reporting the cause of a defect is enough to put a landlord on notice.
    - Mrs Halloran was awarded compensation that more than cancels her unpaid rent, but her claim over her husband's health was rejected for want of evidence.
    - The landlord had blamed the tenant's laundry for a problem that was really caused by a leaking roof. It must now carry out the repair and bear most of her legal costs.
    - The judge criticised the surveyor's inspection, while encouraging other tenants to refuse to pay rent.
- kind: sport
  source: |
    For an hour this looked like the afternoon that would cost Ines Carvalho her job. Port Ellery, without a win since October and bottom of the table at kick-off, were two down to Stanmoor, and a banner behind the goal was asking the manager to go.

    Stanmoor, who would have gone top with a victory, had scored through a Kofi Mensah header in the ninth minute and a penalty from Luka Bren just before the break. They might have had four. Mensah hit the bar, and the home goalkeeper, Sam Tully, saved twice with his feet.

    The game turned when Bren, already booked for dissent, pulled back a runner on the halfway line and was sent off. Carvalho brought on Jamie Oduya, a 17-year-old who had never played for the first team and who had sat a chemistry exam the day before. He scored with his second touch. The captain, Rob Vance, levelled from a corner with eight minutes left, and in the fifth minute of added time Oduya ran half the length of the pitch to lay on the winner for Teo Marsh.

    The 3-2 result lifts Port Ellery one place, still two points from safety. Stanmoor stay third.

    "I didn't see the banner," Carvalho said. "I'm told the spelling was good." She confirmed that the club has no money for signings in January, and that the defender Alan Reese, carried off in the first half, has broken an ankle and will not play again this season.

    Her opposite number, Gordon Pike, declined to blame the referee. "It's two yellows. Luka knows it, and he's apologised to the group. We had ten men and a two-goal lead, and that should be plenty."

    The crowd of 4,112 was the smallest at the ground in six years. Port Ellery travel to Wickham on Tuesday.
  supported:
    - Struggling Port Ellery came from two goals behind to beat promotion-chasing Stanmoor, easing the pressure on their manager. A teenage debutant scored once and set up the decisive goal.
    - Stanmoor dominated until Luka Bren was dismissed. Their manager accepted that the decision was correct.
    - Despite the victory, Port Ellery remain in the relegation places. They have also lost a defender to a serious injury and cannot afford new players.
    - Teo Marsh struck in stoppage time to end a long winless run in front of an unusually thin crowd.
  unsupported:
    - Struggling Port Ellery came from two goals behind to beat promotion-chasing Stanmoor, easing the pressure on their manager. A veteran substitute scored once and set up the decisive goal.
    - Stanmoor dominated until Kofi Mensah was dismissed. Their manager accepted that the decision was correct.
    - Despite the victory, Port Ellery remain in the relegation places. They have also lost a goalkeeper to a serious injury and cannot afford new players.
    - Teo Marsh struck in stoppage time to end a long winless run in front of a sell-out crowd.
- kind: hearing
  source: |
    Chair: Item six, the, uh, the library hours. Mr Adeyemi, you've got a paper.
    Finance Officer: Yes. So, briefly, we need ninety thousand out of the service next year. There's two ways. Option A shuts the Eastgate branch altogether. Option B keeps all three but they, they each lose Mondays and the evenings.
    Chair: And officers recommend?
    Finance Officer: A. It's cleaner, and the roof at Eastgate needs doing anyway.
    Councillor Webb: Can I just, sorry, Chair. Eastgate is the one estate where half the homes have no broadband. Those computers are how people claim their benefits.
    Finance Officer: It is the least visited.
    Councillor Webb: Because it's the smallest! Per head it's the busiest.
    Head Librarian: That's, that is correct, actually.
    Chair: Mm-hmm. Ms Novak, what would staff prefer?
    Head Librarian: Neither, obviously. B is, well, evenings are when the students come. What I'd like looked at is the card entry thing they've got in Morley, where members let themselves in and there's nobody on the desk.
    Councillor Price: I'm not comfortable with that. A woman on her own in there at eight at night?
    Head Librarian: There's cameras. They've had, I think, two incidents in three years.
    Councillor Price: Well, that's two.
    Chair: What does it cost?
    Head Librarian: About forty thousand a building to put in. But that's capital, so it's a different pot.
    Finance Officer: It could come from the sale of the depot. I'd, I would need to check.
    Chair: Okay. Okay. I don't think we can vote on a thing we haven't costed. Can we have it back in March?
    Finance Officer: That's tight for the budget, but yes.
    Councillor Webb: And nothing closes meanwhile.
    Chair: Nothing closes meanwhile. And let's ask the public, a proper survey, on paper as well, given what we've just heard. Agreed? Councillor Price?
    Councillor Price: If it covers safety.
    Chair: It'll cover safety. Item seven, dog bins.
  supported:
    - The committee discussed how to save money on libraries, weighing the closure of one branch against shorter hours at all of them. It put off a decision until March.
    - Councillor Webb objected to closing Eastgate, because local residents depend on it for internet access. The Finance Officer favoured the closure.
    - The Head Librarian proposed unstaffed opening as an alternative. Councillor Price was worried about security, and the group agreed to consult residents.
    - The self-service system would need an upfront investment, which might be paid for by selling a council property.
  unsupported:
    - The committee discussed how to save money on libraries, weighing the closure of one branch against shorter hours at all of them. It settled on shorter hours from March.
    - Councillor Webb objected to closing Eastgate, because local residents depend on it for internet access. The Head Librarian favoured the closure.
    - The Head Librarian proposed unstaffed opening as an alternative. Councillor Price was worried about the cost, and the group agreed to consult residents.
    - The self-service system would need an upfront investment, which might be paid for by raising council tax.
- kind: trial
  source: |
    Background: Delirium is common after hip surgery in older adults, and drugs have not been shown to prevent it. Disturbed sleep is a suspected contributor. We tested whether a ward routine that protects sleep lowers its incidence.

    Methods: In a cluster-randomised trial at 14 hospitals, wards were assigned to usual care or to a bundle comprising earplugs, dimmed lighting and no routine observations between 23:00 and 05:00. Patients aged 70 or over were eligible; those with established dementia were excluded. The primary outcome was delirium within five days, rated by assessors unaware of the allocation. Staff and patients could not be blinded.

    Results: Of 1,846 patients, delirium occurred in 17.9% on intervention wards and 24.6% on control wards (adjusted odds ratio 0.67, 95% CI 0.52 to 0.86). The effect was concentrated among patients in shared bays, with no detectable difference in single rooms. Median length of stay was nine days in both groups, and mortality at 90 days did not differ. Unplanned transfers to intensive care were no more frequent with the bundle. Only 41% of patients tolerated the earplugs, whereas adherence to the other components exceeded 85%.

    Conclusions: A low-cost change to night-time care reduced postoperative delirium without evidence of harm. Whether the benefit extends to people with dementia, who are at greatest risk, requires study.
  supported:
    - Letting elderly patients sleep undisturbed after a hip operation makes them less likely to become delirious, a multi-centre study finds.
    - The intervention was cheap and appeared safe. However, it did not get patients home sooner or improve survival.
    - Patients who shared a room benefited the most. Fewer than half of the participants put up with wearing earplugs.
    - The authors evaluate a non-drug approach to preventing delirium, and call for further research in people with dementia.
  unsupported:
    - Letting elderly patients sleep undisturbed after a heart operation makes them less likely to become delirious, a multi-centre study finds.
    - The intervention was cheap and appeared safe. However, it did not get patients home sooner, and it increased falls.
    - Patients who had a room to themselves benefited the most. Fewer than half of the participants put up with wearing earplugs.
    - The authors evaluate a drug-based approach to preventing delirium, and call for further research in people with dementia.
- kind: shareholders
  source: |
    Thank you, and good morning to all our owners. I will not pretend that this was the year we promised you. Sales at Corvane Outdoor rose 3% to $1.42 billion, against the 8% that we guided to, and operating profit fell to $96 million from $131 million.

    Two things went wrong. The first was the weather. It was the mildest winter on record in the Northeast, and we went into it with too many parkas. We cleared them, but at a price: gross margin was down 240 basis points, nearly all of it markdowns. The second was of our own making. The move to the new warehouse in Reno ran four months late, and for part of the autumn we were taking nine days to ship an order. Some of those customers have not come back.

    Plenty went right. Footwear grew 19% and is now our second largest category. Our repair and resale business turned a profit for the first time. Europe grew by double digits, led by Germany, while North America was flat and China, where we have been subscale for a decade, shrank again. The board has decided that we will leave that market by June, at a one-time cost of about $20 million.

    Inventory ended the year 14% lower, and we have no debt falling due before 2029. We are holding the dividend at 22 cents a quarter. We have paused the buyback, and I would not expect it to resume this year.

    Looking ahead, we plan for sales to be roughly level, with margins recovering in the second half as freight contracts reset. We will open six stores, down from fifteen. We are not planning on snow.

    Finally, this is the last meeting for our finance chief, Marta Ruiz, who is retiring after eighteen years. Her deputy, Paul Okafor, takes over in May. Management received no bonus for the year, which is as it should be.
  supported:
    - Corvane Outdoor missed its own growth target and saw earnings decline. The company blamed a warm winter and delays at a distribution centre.
    - Shoes and European sales were bright spots, but the firm is pulling out of China. Heavy discounting hurt its margins.
    - The company will keep paying its dividend but has suspended share repurchases. It expects little change in revenue and is slowing its store expansion.
    - The long-serving chief financial officer is stepping down and will be replaced from within. Executives went without bonuses.
  unsupported:
    - Corvane Outdoor missed its own growth target and saw earnings decline. The company blamed a warm winter and a strike at a distribution centre.
    - Shoes and European sales were bright spots, but the firm is pulling out of Germany. Heavy discounting hurt its margins.
    - The company will keep paying its dividend but has suspended share repurchases. It expects little change in revenue and is speeding up its store expansion.
    - The long-serving chief marketing officer is stepping down and will be replaced from within. Executives went without bonuses.
- kind: comedy
  source: |
    MISTRESS QUILL: How now, Perkin, whose letter hast thou there?
    PERKIN: None, mistress, 'tis a bill for candles.
    MISTRESS QUILL: And doth the chandler seal with violets, and call thee his heart's apothecary? Give it me.
    PERKIN: I am undone. It is from Master Lovell, to your niece. He gave me sixpence to be secret.
    MISTRESS QUILL: And here's a shilling to be otherwise. Lovell! A fiddler, with one shirt. I have promised Annis to Sir Godfrey, that hath nine hundred acres.
    PERKIN: And near as many years.
    MISTRESS QUILL: Peace. What says he? "At midnight, by the orchard gate, come veiled, and there's a priest at Hatherley." O, she shall come veiled, I warrant him. Lock thou the girl in the still-room. I'll wear her cloak myself, and take my cudgel under it.
    PERKIN: It shall be done. [Exit MISTRESS QUILL. Enter ANNIS from behind the screen]
    ANNIS: Hath she swallowed it?
    PERKIN: Hook, line and violets. You write a very manly hand.
    ANNIS: And Sir Godfrey had the other?
    PERKIN: He had, and thinks you dying for him. He'll be at the orchard gate by twelve, with a coach and no spectacles.
    ANNIS: Then while my aunt is carried off to church, Lovell and I will take the river road. Here is a crown for thee.
    PERKIN: Thrice paid for one errand! Who would be a lord?
  supported:
    - Mistress Quill bribes her servant to hand over a love letter, and resolves to go to the meeting disguised as her niece. She does not know that the letter is a trick.
    - Annis is meant to marry a rich old landowner, but loves a poor musician. She plans to run away with him.
    - Perkin pretends to betray the lovers while really working for Annis, and is delighted to profit from every side.
    - Sir Godfrey has been lured to the orchard, where he is expected to mistake the aunt for the girl.
  unsupported:
    - Mistress Quill bribes her servant to hand over a love letter, and resolves to go to the meeting disguised as a priest. She does not know that the letter is a trick.
    - Annis is meant to marry a rich old landowner, but loves a poor soldier. She plans to run away with him.
    - Perkin pretends to betray the lovers while really working for Sir Godfrey, and is delighted to profit from every side.
    - Lovell has been lured to the orchard, where he is expected to mistake the aunt for the girl.
