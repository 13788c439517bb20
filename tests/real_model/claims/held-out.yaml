# Model-labelled cases that the threshold was not chosen on. All people, firms and laws are invented.
# `corpus` names a post of the test corpus as the source.
- kind: blog
  corpus: posts/jekyll/2018-08-01-jekyll-sponsoring.markdown
  supported:
    - Jekyll, until now built by unpaid volunteers, has begun to take donations through OpenCollective so that it can pay the people who work on it.
    - A content management system called Forestry is the first to back the project.
    - The money should help the team to ship a well-finished fourth major version. The software stays free of charge.
    - Other open source projects, such as Hugo and Babel, already raise money in a similar way.
  unsupported:
    - Jekyll, until now built by unpaid volunteers, has begun to take donations through Patreon so that it can pay the people who work on it.
    - A content management system called Forestry is the second to back the project.
    - The money should help the team to ship a well-finished fifth major version. The software stays free of charge.
    - Few other open source projects have tried to raise money in a similar way.
- kind: blog
  corpus: posts/go-blog/gonew.md
  supported:
    - The Go team has released a bare-bones tool that sets up a project from a template, in answer to complaints that starting out is difficult.
    - Templates are ordinary modules, so anybody can publish one.
    - The tool takes the template's path and then the name of the new module. Two starter templates are provided.
    - The team calls gonew a trial and is asking users to help shape it.
  unsupported:
    - The Go team has released a full-featured tool that sets up a project from a template, in answer to complaints that starting out is difficult.
    - Templates are ordinary modules, but only Google can publish one.
    - The tool takes the template's path and then the name of the new module. Three starter templates are provided.
    - The team calls gonew a trial and is asking investors to help shape it.
- kind: chat
  source: |
    Lena: did you feed Biscuit
    Marco: yep at 7. he threw up again though
    Lena: that's the third time this week :(
    Marco: I rang the vet, they have a slot tomorrow 3:30
    Lena: I'm in Leeds till thursday, remember
    Marco: oh right. I'll leave work early then, Gary owes me one
    Lena: thank you!! the carrier's in the attic
    Marco: is it the new food maybe?
    Lena: could be, it started when we switched. give him the old stuff tonight
    Marco: there's none left, I'll grab a bag on the way home
    Lena: and take the insurance card, it's in the blue folder
  supported:
    - Biscuit keeps being sick, so Marco will take him to the vet tomorrow afternoon.
    - Lena is out of town and cannot go to the appointment.
    - They suspect a change of diet. Marco will buy some of the previous food.
    - Lena tells Marco where to find the carrier and reminds him to bring the insurance card.
  unsupported:
    - Biscuit keeps being sick, so Lena will take him to the vet tomorrow afternoon.
    - Lena is in London and cannot go to the appointment.
    - They suspect a change of diet. Marco will buy some more of the new food.
    - Gary tells Marco where to find the carrier and reminds him to bring the insurance card.
- kind: news
  source: |
    A painting that hung for forty years in the corridor of a primary school has sold at auction for 1.4 million euros, after a visiting parent recognised it as the work of the Flemish master Joris van Aelst.

    The still life, which shows lemons and a pewter jug, was left to the school in Ostbrook by a former teacher in 1983. Staff had assumed that it was a copy. Pupils used to hang their coats beneath it.

    Marta Quell, a restorer whose daughter had just joined the school, noticed a monogram under the varnish at a parents' evening. "I missed everything the teacher said," she recalled. Tests on the oak panel later dated it to about 1640.

    The auction house had expected it to fetch no more than 600,000 euros. Bidding lasted eleven minutes, and the picture went to a private collector in Singapore, who outbid the national gallery.

    The gallery's director, Paul Denholm, called the result a loss for the public, and has asked the culture ministry to delay an export licence so that he can try to match the price. The ministry said that it would decide within a month.

    The head teacher, Ruth Amadi, said that the proceeds would pay for a new roof and a library, and that the rest would be invested. Relatives of the donor have said that they will make no claim. A photograph of the painting now hangs in its place.
  supported:
    - An old master that a school had taken for a reproduction fetched more than twice its estimate, after a pupil's mother spotted the artist's mark.
    - The buyer lives in Asia, but a museum hopes to keep the work in the country.
    - The school plans to spend part of the windfall on its buildings. The donor's family is not contesting the sale.
    - Scientific analysis placed the picture in the seventeenth century.
  unsupported:
    - An old master that a school had taken for a reproduction fetched more than twice its estimate, after a pupil's father spotted the artist's mark.
    - The buyer lives in Switzerland, but a museum hopes to keep the work in the country.
    - The school plans to spend part of the windfall on its buildings. The donor's family is contesting the sale.
    - Scientific analysis placed the picture in the nineteenth century.
- kind: law
  source: |
    SECTION 1. This Act may be cited as the "Fair Repair of Farm Equipment Act".

    SEC. 2. DUTIES OF MANUFACTURERS. (a) A manufacturer of agricultural equipment sold on or after January 1, 2015, shall make available to any owner or independent repair provider, on terms no less favorable than those offered to an authorized dealer, any documentation, part, or software tool required to diagnose or repair such equipment.
    (b) Documentation in electronic form shall be provided at no charge.
    (c) A manufacturer may not void a warranty solely on the ground that a repair was performed by a person other than an authorized dealer.

    SEC. 3. LIMITATIONS. Nothing in this Act shall be construed (1) to require the disclosure of a trade secret; (2) to permit any modification that disables an emissions control or safety system; or (3) to apply to a motor vehicle designed for use on a highway.

    SEC. 4. ENFORCEMENT. (a) A violation of section 2 shall be treated as an unfair trade practice, and the Federal Trade Commission shall enforce this Act.
    (b) The attorney general of a State may bring a civil action on behalf of its residents, after giving the Commission 30 days' notice.
    (c) A civil penalty under this section shall not exceed $10,000 for each violation.

    SEC. 5. This Act shall take effect 180 days after the date of its enactment.
  supported:
    - The bill makes makers of farm machinery give owners and independent mechanics the same access to parts, manuals and software as their own dealers have.
    - Companies need not reveal trade secrets, and road vehicles are not covered.
    - The Federal Trade Commission polices the rules, and states can also sue. Fines are capped at $10,000 per breach.
    - Farmers keep their warranty when they fix a machine themselves, and digital manuals must be free.
  unsupported:
    - The bill makes makers of medical machinery give owners and independent mechanics the same access to parts, manuals and software as their own dealers have.
    - Companies need not reveal trade secrets, and road vehicles are also covered.
    - The Department of Agriculture polices the rules, and states can also sue. Fines are capped at $10,000 per breach.
    - Farmers keep their warranty when they fix a machine themselves, and spare parts must be free.
- kind: earnings
  source: |
    Thank you, operator, and good morning, everyone. Third quarter net sales for Halvard Tools were $412 million, compared with $381 million a year ago. The professional segment grew 14%, helped by our cordless range, while the consumer segment declined 6% as retailers worked down their inventories.
    Gross margin was 33.1%, down 120 basis points, which reflects higher steel and freight costs that our price increases have only partly offset.
    Adjusted earnings per share came in at $1.08 versus $0.97. We generated $58 million of free cash flow and used $40 million of it to pay down our term loan.
    We did not repurchase any shares in the period. The board has, however, approved an increase in the quarterly dividend to $0.22 from $0.20.
    As announced in August, we will close our plant in Dayton by the middle of next year and move that production to Monterrey. We expect annual savings of about $15 million.
    Turning to the outlook. Given the softness in consumer, we now see full year sales of $1.58 billion to $1.60 billion, where we had previously guided to $1.62 billion to $1.66 billion. We are maintaining our earnings guidance of $4.00 to $4.20 per share.
    With that, let us take your questions.
  supported:
    - Halvard Tools' quarterly revenue rose to $412 million, as strong demand from professionals outweighed weaker consumer sales.
    - The company cut its sales forecast for the year but left its profit outlook unchanged.
    - Costlier materials and shipping squeezed margins. Adjusted earnings were $1.08 a share.
    - Halvard is raising its payout to shareholders and shutting a factory to save money.
  unsupported:
    - Halvard Tools' quarterly revenue rose to $421 million, as strong demand from professionals outweighed weaker consumer sales.
    - The company cut its profit forecast for the year but left its sales outlook unchanged.
    - Costlier labour and energy squeezed margins. Adjusted earnings were $1.08 a share.
    - Halvard is suspending its payout to shareholders and shutting a factory to save money.
- kind: podcast
  source: |
    Host: So you were a dentist. For how long?
    Ines: Fourteen years. And I was good at it, I just, I'd wake up on Mondays with this stone in my stomach.
    Host: And then bees.
    Ines: And then bees! My neighbour died and nobody wanted his two hives, so I said, sure, how hard can it be. And I killed both of them the first winter.
    Host: Oh no.
    Ines: Mites. I didn't know you had to treat for them. So I went and did a proper course, and I worked a summer for free for this old guy in the mountains.
    Host: And today?
    Ines: Three hundred hives. But here's what people get wrong, the honey is not the business. You can't compete with imports. Most of what I make comes from renting the bees out to almond growers in February.
    Host: Do you earn what you used to?
    Ines: God, no. About half. My husband was terrified, he's an accountant. He does my books now and he's come round.
    Host: What would you tell someone who's listening and wants to jump?
    Ines: Don't jump. Keep the job, go down to three days a week, and see if you still love it when it's raining and you've been stung in the eyelid.
    Host: Any regrets?
    Ines: Only that I waited so long.
  supported:
    - Ines describes leaving a long career in dentistry for beekeeping, which pays less but which she wishes she had taken up sooner.
    - She lost her first colonies to parasites, and then got proper training.
    - Her income comes mainly from pollination rather than honey. Her husband was worried at first.
    - The guest advises listeners to change careers gradually instead of quitting outright.
  unsupported:
    - Ines describes leaving a long career in accounting for beekeeping, which pays less but which she wishes she had taken up sooner.
    - She lost her first colonies to pesticides, and then got proper training.
    - Her income comes mainly from honey rather than pollination. Her husband was worried at first.
    - The host advises listeners to change careers gradually instead of quitting outright.
- kind: paper
  source: |
    Street trees are widely promoted as a remedy for urban heat, but most evidence comes from satellite measurements of surface temperature, which say little about what pedestrians feel. We mounted sensors on 212 buses in four European cities and recorded air temperature every ten seconds over three summers. After controlling for building height and traffic, each additional ten points of canopy cover was associated with afternoon air that was 0.4 degrees cooler, about a quarter of the effect inferred from satellites. At night the relation reversed in narrow streets, where dense crowns trapped warm air. Broad-leaved species cooled more than conifers, and the benefit vanished during droughts unless trees were irrigated. Poorer districts had, on average, half the canopy of richer ones. Our design is observational and cannot rule out unmeasured confounders. The data are freely available.
  supported:
    - Using thermometers on public transport, the study finds that trees cool city air by much less than satellite data suggest.
    - Trees can make narrow streets warmer after dark, and they need watering to stay effective in dry spells.
    - The paper reports that wealthy neighbourhoods are leafier. It does not establish causation.
    - The researchers gathered measurements in several cities over multiple years and have shared them openly.
  unsupported:
    - Using thermometers on public transport, the study finds that trees cool city air by much more than satellite data suggest.
    - Trees can make wide streets warmer after dark, and they need watering to stay effective in dry spells.
    - The paper reports that poor neighbourhoods are leafier. It does not establish causation.
    - The researchers gathered measurements in several American cities over multiple years and have shared them openly.
- kind: meeting
  source: |
    Chair: Item four, the library hours. Councillor Bell, you asked for this.
    Bell: Yes, so, since we started shutting at five, visits are down, uh, forty percent. Working people just can't get there. I'd like two late evenings back.
    Treasurer: That's about eighteen thousand a year in wages, and I, I don't have it. Not without touching the reserve.
    Okafor: Could volunteers do it?
    Librarian: We looked at that. The insurer wants one paid person on site, so, no, not on their own.
    Okafor: What about Monday mornings? It's dead in there.
    Librarian: It is quiet. There's the toddler group, but they could move to Wednesday.
    Treasurer: If you shut Monday morning that pays for one evening. Not two.
    Bell: Well, it's not what I wanted, but I'll take it.
    Chair: Thursday till eight, then, for six months, and we look at the numbers. All in favour? Against? Councillor Marsh against. Carried.
    Marsh: For the minutes, I think we're just moving the problem onto pensioners.
    Chair: Noted. Item five, the car park.
  supported:
    - The council agreed to try opening the library late one evening a week, paid for by closing on Monday mornings.
    - Bell had asked for more, but the Treasurer said that the money was not there.
    - Relying only on unpaid helpers was ruled out for insurance reasons. The vote was not unanimous.
    - Marsh objected that the change would hurt older people.
  unsupported:
    - The council agreed to try opening the library late one evening a week, paid for by closing on Wednesday mornings.
    - Okafor had asked for two late evenings, but the Treasurer said that the money was not there.
    - Relying only on unpaid helpers was ruled out for insurance reasons. The vote was unanimous.
    - Marsh objected that the change would hurt students.
- kind: play
  source: |
    QUEEN MAUD: Who knocks so late? Is't thou, my faithful Wren?
    WREN: Madam, it is, and would it were not I.
    Lord Garrick and the Bishop are agreed
    To seize thee at the chapel door at dawn
    And set thy infant nephew on the throne.
    QUEEN MAUD: Garrick! whom I did raise from out the ditch?
    How cam'st thou by it?
    WREN: I did pour their wine,
    And great men think a servant hath no ears.
    Fly, madam. There's a boat below the mill.
    QUEEN MAUD: I will not. Let them find me at my prayers,
    With forty archers hid behind the screen.
    Go, rouse Sir Hugh, and bid him come unshod.
    WREN: And must the Bishop bleed?
    QUEEN MAUD: No, spare his cloth;
    He shall to Rome, and never more return.
    But Garrick's head shall greet the noonday sun.
    Take thou this ring, and be a maid no more,
    But lady of the manor that was his.
  supported:
    - Wren, who overheard the conspirators while serving them, warns the Queen of a plot to depose her.
    - Queen Maud declines to escape and prepares an ambush instead.
    - The Queen means to banish the Bishop and execute Garrick. She rewards her servant with an estate.
    - The plotters intend to crown a child in her place.
  unsupported:
    - Sir Hugh, who overheard the conspirators while serving them, warns the Queen of a plot to depose her.
    - Queen Maud agrees to escape and prepares a boat.
    - The Queen means to execute the Bishop and banish Garrick. She rewards her servant with an estate.
    - The plotters intend to crown her son in her place.
