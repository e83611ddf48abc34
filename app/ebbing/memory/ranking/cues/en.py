"""English. Normalised text has no apostrophes and no `'s`: "what's" is "what", "I'm" is "im"."""

import re

from ebbing.memory.ranking.cues.language import Language

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_MONTH = rf"({_MONTHS.replace(' ', '|')}|jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)"
_WEEKDAY = f"({_WEEKDAYS.replace(' ', '|')})"
_COUNT = rf"(\d{{1,4}}|a|couple|{_COUNTS.replace(' ', '|')})"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_IRREGULAR = """
    ate:eat eaten:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring
    built:build came:come caught:catch children:child chose:choose chosen:choose drank:drink drew:draw
    drawn:draw driven:drive drove:drive favorite:favourite favorites:favourite color:colour colors:colour
    fed:feed feet:foot fell:fall felt:feel flew:fly flown:fly found:find gave:give given:give grew:grow
    grown:grow heard:hear held:hold kept:keep knives:knife led:lead lent:lend lost:lose made:make men:man
    met:meet mice:mouse paid:pay ran:run ridden:ride rode:ride sang:sing sung:sing saw:see seen:see sent:send
    shot:shoot slept:sleep sold:sell spent:spend spoke:speak spoken:speak stole:steal stolen:steal swam:swim
    taken:take took:take taught:teach teeth:tooth threw:throw wives:wife woke:wake women:woman won:win
    wore:wear worn:wear written:write wrote:write learnt:learn went:go gone:go got:get neighbor:neighbour
    neighbors:neighbour theater:theatre
"""

_LEXICON = """
chatter: hi hello hey hiya yo thanks thank_you thx cheers ok okay cool nice great awesome lol haha hmm wow yes
    yeah yep nope sure sorry bye goodbye see_you see_you_later talk_later good_morning good_afternoon
    good_evening good_night goodnight how_are_you how_it_going what_up never_mind nevermind sounds_good
    makes_sense got_it no_problem have_a_good_day have_a_nice_day a_lot remind tell know remember recall
    forget forgot say said mention talk chat discuss conversation ask recommend recommendation suggest
    suggestion advice idea tip help kind_of type_of sort_of by_the_way exactly thing stuff quick wait test
    speak_about topic will_i will_my will_we will_it will_the will_be i_will will_you it_will
role: im_a im_an i_am_a i_am_an been_a been_an as_a as_an
who: who whos whom
name: name called named nickname
like: like love favourite enjoy prefer preference adore fond fan into obsessed best keen cant_get_enough
    my_go_to partial_to passionate fave guilty_pleasure
dislike: dislike hate detest cant_stand dont_like loathe least_favourite avoid cant_abide disgusting not_a_fan
    pick_off
time: when date day time how_long how_often | today tonight tomorrow yesterday week weekend month year morning
    afternoon evening ago last next recently usually currently january february march april june july august
    september october november december hour minute earlier previous previously before these_days nowadays
amount: how_many how_much number total count many | two three four five six seven eight nine ten twelve twenty
    dozen hundred
place: where wheres place area location
plan: plan planning planned schedule calendar agenda upcoming coming_up soon event happening
minor: use make take need want give put find look try keep good new old first still usual normally regular
    main current little big full right one way start pick choose bring come think brand model make_of write
    draft short list form fill_in fill_out careful aware mind watch_out safe anything something follow
    together fine exist involve at_home book_a book_the book_an book_me rent_a rent_an under given long bad
    sensible call people
person: | someone
family: family relative kin household
partner: partner spouse other_half significant_other married marry fiance fiancee engaged dating
    going_out_with seeing_someone plus_one date_night valentine
wife: wife girlfriend gf missus fiancee
husband: husband boyfriend bf hubby fiance
parent: parent folks
mother: mother mum mom mam mummy mommy mama stepmother stepmom mother_day
father: father dad daddy papa stepfather stepdad old_man father_day
child: child kid baby toddler newborn twins little_one eldest youngest teenager | school_run daycare
    babysitter nappy diaper custody goddaughter godson
son: son boy baby_boy stepson
daughter: daughter girl baby_girl stepdaughter
sibling: sibling only_child twin_sibling
brother: brother bro stepbrother
sister: sister sis stepsister
grandparent: grandparent
grandmother: grandmother grandma granny gran nan nana
grandfather: grandfather grandpa grandad granddad
grandchild: grandchild grandchildren grandkid grandson granddaughter
uncle: uncle
aunt: aunt auntie
cousin: cousin
nephew: nephew
niece: niece
in_law: in_law mother_in_law father_in_law sister_in_law brother_in_law
friend: friend best_friend bestie buddy pal mate
boss: boss manager supervisor line_manager team_lead report_to | approve appraisal one_to_one day_off sick_day
    annual_leave my_leave
colleague: colleague coworker co_worker teammate workmate
neighbour: neighbour next_door
landlord: landlord landlady rent_from
roommate: roommate flatmate housemate
teacher: my_teacher my_tutor my_coach my_professor my_instructor my_advisor
pet: pet animal | vet adopted breed feed kennel pet_sitter leash litter groomer flea microchip
dog: dog puppy pup doggo pooch canine dog_walker | beagle labrador lab_mix retriever poodle terrier spaniel
    collie corgi dachshund husky pug greyhound whippet bulldog shiba chihuahua german_shepherd rottweiler
    doberman schnauzer labradoodle cockapoo dalmatian mutt lurcher pitbull pomeranian shih_tzu great_dane
    walkies bark crate
cat: cat kitten kitty feline | tabby siamese maine_coon ragdoll calico sphynx shorthair moggy
bird: bird | parrot budgie parakeet cockatiel canary cockatoo hen chickens
rabbit: rabbit bunny
rodent: rodent | hamster gerbil guinea_pig rat ferret chinchilla hedgehog
reptile: reptile | tortoise turtle gecko lizard snake iguana bearded_dragon axolotl
horse: horse pony | mare gelding
aquarium: aquarium fish_tank pet_fish | goldfish betta koi guppy
animal: animal | otter penguin elephant dolphin panda owl fox whale tiger lion octopus
own_name: my_name my_full_name my_first_name my_last_name my_surname my_nickname call_me address_me i_called
    im_called i_go_by introduce_myself introduce_me calls_me
signature: sign sign_off signature signed name_tag name_badge business_card introduce_me introduce_myself
    introduction cover_letter bio what_name which_name whose_name under_the_name
age: age how_old years_old year_old | turned turning aged turns
birth_year: born_in_year year_born birth_year | born
birthday: birthday bday date_of_birth birth_date born dob | candles
zodiac: zodiac star_sign horoscope | aries taurus gemini virgo libra scorpio sagittarius capricorn aquarius
    pisces
wedding: wedding anniversary married marry | honeymoon engaged romantic tied_the_knot bride groom
home: live living home address based reside resident neighbourhood postcode zip_code timezone time_zone
    my_city my_town post_code delivery_address shipping_address | moved move_to relocated settled flat
    apartment relocate
hometown: hometown home_town grow_up i_from im_from am_from come_from originally raised_in born birthplace
    native childhood roots nationality home_country back_home home_for_christmas home_for_the_holidays
    brought_up | citizen
house: house flat apartment condo rent mortgage lease floor bedroom property my_place | bungalow cottage
    studio balcony kitchen oven hob stairs lift elevator renovate farmhouse move_in loft basement
nearby: near_me nearby near_here around_here local in_my_area weather forecast umbrella day_trip close_to_home
job: job work occupation profession career employer employed company workplace for_a_living for_work office
    firm job_title what_i_do what_do_i_do_for line_of_work trade day_job what_field industry earn_my
    earn_a_living make_a_living employ | shift freelance retired hired promoted intern salary teach
    self_employed business nurse teacher engineer developer programmer designer accountant lawyer solicitor
    barrister paralegal surgeon physician pharmacist midwife paramedic therapist physiotherapist psychologist
    hygienist veterinarian architect electrician plumber carpenter welder mechanic builder roofer driver pilot
    chef baker barista bartender waiter waitress cashier clerk receptionist librarian journalist editor
    translator interpreter photographer illustrator scientist researcher professor lecturer analyst consultant
    technician operator officer firefighter soldier farmer florist hairdresser barber tailor butcher cleaner
    postman courier salesman realtor agent assistant administrator director founder ceo recruiter banker
    auditor actuary surveyor inspector social_worker carer caregiver nanny optician radiographer chemist
    biologist geologist attendant conductor ranger manage run_a own_a army navy keeper dev tester notary
    manager executive marketing sales lifeguard coach trainer tutor guide guard vet_tech artist musician
    writer actor potter jeweller locksmith gardener landscaper plasterer decorator sailor captain dispatcher
    warehouse factory call_centre call_center apprentice contractor trainee unemployed civil_servant police
    priest judge payroll clients
career: resume cv linkedin interview cover_letter career bio promotion pay_rise
commute: commute get_to_work get_to_the_office way_to_work transport | bus train subway metro tram ferry
    cycle_to_work walk_to_work strike season_pass rush_hour
study: study major degree subject course class learn thesis dissertation exam graduate qualification lesson
    research researching revise coursework | phd masters bachelor mba undergrad student diploma semester
    revising grade sophomore freshman lecture tutor homework
school: school university college uni alma_mater campus | graduated kindergarten nursery
language: language speak fluent mother_tongue bilingual native_tongue | spanish french german italian
    portuguese japanese korean chinese mandarin cantonese russian arabic hindi dutch swedish norwegian danish
    finnish polish greek turkish hebrew vietnamese thai swahili irish latin duolingo vocabulary vocab grammar
    flashcards hungarian czech romanian ukrainian icelandic indonesian tagalog urdu bengali persian catalan
    esperanto sign_language
religion: religion faith religious worship | muslim christian catholic jewish hindu buddhist sikh atheist
    church mosque synagogue ramadan
vehicle: vehicle ride wheels | number_plate license_plate licence_plate
car: car drive van truck suv auto automobile | toyota honda ford volkswagen vw bmw audi mercedes volvo subaru
    mazda nissan hyundai kia tesla skoda peugeot renault fiat jeep chevy chevrolet lexus porsche vauxhall
    dacia citroen mitsubishi suzuki corolla civic prius camry hatchback sedan pickup minivan tyre tire
    oil_change petrol diesel mot mileage dealership windscreen fuel charger hybrid ev mini saloon estate_car
    garage
bicycle: bike bicycle cycle cycling ebike | brompton ride_a puncture helmet pedal
motorbike: motorbike motorcycle scooter moped bike | vespa harley ducati kawasaki ride_a yamaha triumph
    enfield helmet
parking: parking parked parking_spot parking_space car_park garage
device: device gadget | tablet ipad kindle console smartwatch headphones printer router
phone: phone smartphone mobile cellphone provider carrier phone_case | iphone android pixel galaxy sim
computer: computer laptop pc desktop operating_system os machine | macbook thinkpad mac linux ubuntu debian
    fedora chromebook dell lenovo ram ssd keyboard monitor install
camera: camera lens photography | nikon canon fujifilm leica
contact: phone_number email_address my_email contact | gmail
code: code coding programming programming_language script function editor ide framework | python javascript
    typescript java rust golang ruby kotlin swift php sql haskell vim emacs vscode react django
meal: dinner lunch breakfast brunch supper meal recipe cook restaurant menu takeaway takeout snack grocery
    groceries picnic barbecue bbq potluck eat hungry bake buffet catering lunchbox order_in shopping_list
    appetizer starter steakhouse bistro diner canteen cafeteria bakery ingredients dessert_idea
food: food dish cuisine eat snack meal | pizza pasta sushi ramen curry taco burrito burger steak noodle
    dumpling soup salad sandwich rice bread cheese lasagna lasagne risotto paella pho pad_thai kimchi chicken
    beef pork lamb bacon fish seafood shrimp prawn shellfish crab lobster oyster salmon tuna egg tofu mushroom
    olive onion garlic tomato broccoli cilantro coriander spicy peanut nut almond cashew walnut sesame satay
    pesto hummus falafel oatmeal porridge cereal toast yogurt popcorn crisps chips fries hot_dog stew sauce
    vegetable stir_fry meat herb spice mint ginger basil soy wheat milk mustard celery pecan pistachio
    hazelnut macadamia coconut raisin lentil chickpea bean corn potato cucumber spinach aubergine eggplant
    avocado carrot cabbage pepper chili squid mussel clam scallop anchovy sardine cod sausage ham turkey duck
    butter cream honey buckwheat pretzel nachos kebab biryani dal marzipan licorice liquorice
fruit: fruit | apple banana grape mango strawberry peach pear cherry pineapple watermelon melon kiwi blueberry
    raspberry plum lychee
sweet: dessert sweets pudding treat candy | cake chocolate ice_cream cookie biscuit brownie pie tiramisu
    cheesecake pastry pancake muffin donut tart custard baklava macaron fudge
drink: drink beverage | juice soda cola lemonade smoothie milk kombucha
coffee: coffee cafe caffeine coffee_shop | latte espresso cappuccino americano flat_white mocha decaf cortado
    starbucks
tea: tea cuppa | matcha oolong earl_grey chai chamomile rooibos
alcohol: alcohol booze wine beer cocktail pub bar | whisky whiskey gin vodka rum cider ipa stout champagne
    sober teetotal dont_drink stopped_drinking quit_drinking
diet: diet dietary restriction cant_eat dont_eat not_eat never_eat leave_out leave_off | vegetarian vegan
    pescatarian veggie plant_based keto paleo halal kosher gluten celiac coeliac lactose dairy low_carb
    low_sodium low_salt fasting no_meat gave_up_meat stopped_eating intolerant diabetic diabetes
allergy: allergy allergic intolerance intolerant allergen reaction react_to | anaphylaxis anaphylactic epipen
    epi_pen hives rash swell swollen throat hay_fever hayfever celiac coeliac cant_have cant_take cant_eat
    never_have makes_me_sick makes_me_ill go_into_shock anaphylactic_shock bad_reaction break_out_in
health: health medical medical_history
condition: condition illness disease diagnosis diagnosed disorder chronic suffer | asthma asthmatic diabetes
    diabetic epilepsy migraine arthritis hypertension blood_pressure cholesterol thyroid adhd autism
    depression anxiety eczema ibs crohn cancer anemia anaemia insomnia apnea gout ulcer kidney heart_condition
    pacemaker dyslexia dyslexic colourblind colour_blind deaf wheelchair dementia alzheimer parkinson stroke
    fibromyalgia lupus psoriasis tinnitus endometriosis bipolar ptsd ocd osteoporosis hiv haemophilia
    hemophilia copd stent bypass colitis lymphoma leukemia remission transplant dialysis scoliosis blind
    hard_of_hearing hearing_aid seizure sickle_cell hepatitis menopause reflux epileptic altitude
injury: injury injured hurt pain surgery operation | broke sprained torn tore fracture knee ankle shoulder hip
    wrist bad_back lower_back slipped_disc sciatica acl physio tendon
medicine: medicine medication meds drug pill tablets prescription prescribe dose dosage antibiotic painkiller
    supplement vitamin pharmacy pharmacist over_the_counter vaccine anaesthetic anesthesia | mg insulin
    inhaler penicillin amoxicillin ibuprofen aspirin paracetamol acetaminophen tylenol advil naproxen codeine
    morphine sulfa warfarin blood_thinner statin atorvastatin metformin levothyroxine lisinopril amlodipine
    sertraline fluoxetine lithium antidepressant antihistamine omeprazole prednisone steroid beta_blocker
    injection inject infusion put_me_on ozempic lexapro zoloft prozac xanax adderall ritalin methotrexate
    tamoxifen gabapentin apixaban eliquis ventolin nurofen nsaid opioid thyroxine the_pill birth_control
symptom: headache fever cough flu sore infection nausea dizzy toothache a_cold
doctor: doctor gp dr physician clinic hospital checkup check_up surgeon specialist paramedic medical_form
    intake_form emergency_room first_aid nurse_asks surgery surgical operation op
dentist: dentist dental tooth orthodontist | root_canal braces
pregnancy: pregnant pregnancy due_date trimester | expecting breastfeeding
blood_type: blood_type blood_group | o_negative o_positive ab_positive ab_negative b_positive b_negative
    type_o
height: height tall | cm foot inches
weight: weight weigh | kg kilos lbs
size: size shoe_size | medium xl waist inseam
eyesight: eyesight glasses vision contact_lenses | shortsighted nearsighted colourblind colour_blind
    colorblind lenses optician
handedness: handed handedness dominant_hand which_hand | lefty
smoking: smoke smoker smoking cigarette vape nicotine
sleep: sleep bed bedtime wake get_up alarm | insomnia night_owl early_bird nap snore
fear: fear afraid scared phobia terrified frightened nervous anxious_about | petrified panic claustrophobic
    freak_out heights seasick carsick airsick motion_sickness travel_sick vertigo spider needle bungee skydive
    rollercoaster zipline
hobby: hobby pastime free_time spare_time for_fun interests leisure | collect collection chess dance dancing
    birdwatching photography volunteering baking reading choir astronomy ballet salsa tango beekeeping lego
    juggling karaoke hunting metal_detecting model_trains stamps geocaching
leisure: bored day_off this_weekend activity something_fun
sport: sport exercise workout work_out fitness active training | football soccer tennis badminton squash
    basketball baseball volleyball rugby cricket hockey golf yoga pilates climbing bouldering boxing judo
    karate taekwondo jiu_jitsu fencing rowing skiing snowboarding surfing skating cycling archery padel
    pickleball netball table_tennis triathlon martial_art diving lacrosse handball darts snooker bowling
    curling zumba tai_chi aikido wrestling gymnastics racket racquet match league dojo
running: run running jog jogging race | marathon half_marathon parkrun
swimming: swim swimming pool
gym: gym lifting weights strength_training leg_day | squat deadlift bench_press crossfit press lunge pull_up
    push_up kettlebell dumbbell barbell burpee hiit cardio stretch
outdoors: hike hiking camping trek outdoors | fishing kayak sailing trail mountain backpacking
team: team support root_for supporter | fc united season_ticket arsenal liverpool chelsea lakers yankees
    stadium fixture derby club
instrument: instrument | piano guitar bass violin viola cello drums flute clarinet saxophone sax trumpet
    trombone oboe bassoon harp ukulele banjo mandolin accordion harmonica tuba bagpipes synth orchestra
    sheet_music reed rehearsal tuning
music: music song band singer album playlist listen concert musician artist gig put_on_something
    play_something tune genre | jazz rock metal punk pop hip_hop rap classical techno blues folk reggae indie
    opera kpop vinyl spotify choir sing vinyl_record soul funk country_music tour
book: book novel read author writer literature bookshop library | fiction fantasy sci_fi poetry memoir mystery
    thriller manga audiobook paperback chapter
film: film movie cinema watch show series tv netflix director | anime documentary horror comedy sitcom drama
    episode cinema_ticket streaming
game: game gaming videogame video_game board_game | chess playstation xbox nintendo zelda minecraft pokemon
    poker rpg dnd crossword sudoku puzzle overwatch fortnite valorant elden_ring stardew skyrim warcraft
    scrabble mahjong catan wordle
craft: craft crafting art | knit crochet sew pottery ceramics woodworking painting drawing sketch embroidery
    quilting calligraphy origami watercolour
garden: garden gardening plant allotment houseplant grow | seedling succulent monstera bonsai fern cactus lily
    orchid flower tomatoes watering repot compost prune soil greenhouse
flower: flower bouquet | rose tulip orchid lily peony sunflower daisy lavender florist
colour: colour palette | red blue green yellow purple pink black white grey gray teal turquoise navy maroon
    violet beige
season: season time_of_year | spring summer autumn winter
clothes: clothes outfit wear clothing | shirt jacket coat dress jeans trousers sweater suit
shoes: shoe boots sneakers trainers footwear sandals
travel: travel trip holiday vacation visit abroad destination itinerary getaway pack tour | hotel flight
    passport visa airbnb cruise going_to_visit ferry boat coach off_to luggage suitcase currency jet_lag
flight: fly flight plane airplane airline airport | aisle_seat window_seat
appointment: appointment meeting reservation booking deadline due | booked interview exam dentist checkup
gift: gift present
buy: buy purchase order shop store spend cost price pay
money: money budget salary income earn save savings afford debt loan invest finance put_aside saving_up
    saving_for | mortgage pension dollars euros pounds
bank: bank bank_account | credit_union
insurance: insurance insurer insured policy
goal: goal aim dream ambition resolution target hope bucket_list someday one_day | saving_up saving_for
    working_towards training_for
volunteer: volunteer charity donate fundraise
trouble: problem trouble issue worry worried struggle stress wrong_with | broken crashed leak stopped_working
style: answer reply response tone format units wording spelling | concise brief bullet_points emoji metric
    formal
irritant: | pollen hay_fever hayfever dust latex nickel bee wasp sting mould mold
weekday: | monday tuesday wednesday thursday friday saturday sunday
regimen: my_medication my_meds my_pills my_tablets current_medication regular_medication what_medication
    what_meds which_medication chemist refill repeat_prescription
marital: single married divorced widowed relationship_status marital_status
looks: appearance look_like | hair tattoo piercing beard bald freckles scar
character: personality temperament mbti | shy introvert extrovert stubborn perfectionist impatient
routine: routine habit | every_morning every_day every_night every_evening daily meditate
pronouns: pronouns gender | nonbinary trans
childhood: childhood as_a_kid as_a_child was_a_kid was_a_child
city: city town country
"""

LANGUAGE = Language(
    script=re.compile("[a-z]"),
    signals={
        "question": r"""
            \?|\b(remind_me|do_you_(remember|know|recall)|tell_me|i_(forgot|forget|cant_remember))\b|(^|
            [,.;]_|\b(so|and|but|hey|ok|btw|wait|again)_)(whats?|whens?|wheres?|whos?|whom|whose|which|why|
            hows?|(do|did|does|am|is|are|was|were|have|has|can|could|will|would)_(i|we|you|my|our|the|there|
            it|he|she))\b
        """,
        "statement": r"\b(i|im|ive|we|you|it|its|that|this|is|are|was|were)\b",
        "recollection": r"\b(what|when|where|who|which|how)\b[\w_]{0,40}\b(did|was|were)_(i|we)\b",
        "advice": r"""
            \b(recommend\w*|suggest\w*|advi[cs]e|ideas?|tips?|recipes?|any_good|a_good|safe|(should|shall|can|
            could|may|would|will)_(i|we)|(i|we)_(should|could|can)|(what|where|which)_\w*_?to|anything_(to|i)|
            something_(to|for|i)|looking_for|(i|we)_(need|want|have_to)|^need\b|what_(goes|should)|affect_me|
            thinking_(of|about)|(ok|okay|fine|alright|good|suitable)_(for|to|if)|should_(know|tell|avoid|go)|
            (ok|okay|fine|alright|problems?|concerns?|thoughts)\?|do_i_(put|say|tell|pick|choose|ask)|for_(me|
            us|dinner|lunch|breakfast)|near_(me|here)|nearby|how_about|off_limits|weather|wrong_with|
            why_\w+_(my|i)|(get|buy|suit)_me)\b
        """,
        "task": r"""
            (^|[,.;]_|\b(please|pls|can_you|could_you)_)(write|draft|plan|make|give|find|pick|choose|sign|
            book|order|create|compose|prepare|put|fill|design|build|address|add|draw|come_up|introduce|help|
            describe|develop|list|identify|extract|generate|imagine|act_as|answer|read|proofread|summari[sz]e|
            fix|rewrite)\b
        """,
        "how_to": r"""
            (^|[,.;]_)how_(to|(do|can|would)_(i|we|you)_(?!(get_to|like|take|spell|know|usually)|
            .{0,80}\bmy\b))
        """,
        "mine": r"""
            \b(i|im|ive|id|my|mine|myself|we|weve|our|ours|
            (?<!tell_)(?<!help_)(?<!give_)(?<!show_)(?<!write_)(?<!teach_)(?<!to_)me)\b
        """,
        "takes_part": r"""
            \b(i|im|ive|id|me|we|weve|us|with_my)\b|
            ^(allergic|scared|afraid|love|like|hate|got|have|had|live|work|been)\b
        """,
        "world": r"""
            \b(why|how_(do|does)|explain|define|definition|meaning_of|translate|capital_of|history_of|
            difference_between|in_the_world|on_earth|invent\w*|discover\w*|population|average|typical\w*|
            calculate|time_is_it|(father|mother|son|daughter|wife|husband)_of|whats?_(is_|are_)?an?|(do|does|
            can|is|are)_an?|who_(wrote|painted|won|directed|composed))\b
        """,
        "about_you": r"\b(your|yourself|(are|were)_you|do_you_(like|love|enjoy|have|feel|prefer))\b",
        "past": r"""
            \b((we|i|you)_(\w+_)?(talk(ed)?|chat(ted)?|spoke|discussed)_(about|yesterday|last|earlier)|(we|i|
            you)_(\w+_)?(discussed|were_(talking|discussing|chatting))|(did|have|had)_(we|i|you)_(\w+_)?(talk|
            chat|speak|discuss|say|said|tell|told|mention|ask|recommend|suggest)\w*|you_(\w+_)?(told|said|
            mentioned|recommended|suggested|gave|wrote|explained|showed)|i_(\w+_)?(told_you|mentioned|
            asked_you)|remember_(when|what_(i|we|you))|(our|last|previous|earlier)_(conversation|chat|
            discussion)s?)\b
        """,
        "your_words": r"\byou_(\w+_)?(say|said|tell|told|recommend|suggest|gave|give|wrote|write|explain)",
        "upcoming": r"""
            \b(upcoming|coming(_up)?|next|tomorrow|tonight|soon|ahead|planned|scheduled|(any|my|our)_plans|
            on_my_(calendar|schedule|agenda)|(am_i|are_we)_(doing|going)|(will_(i|we))|(do_(i|we)_have|
            have_(i|we)_got)_.{0,80}(on|today|this|appointments?))\b
        """,
        "everything": r"""
            \b((know|remember|learned|learnt|stored|saved|recall|have)_(about|on|of)_me|(tell_me|everything|
            facts)_about_(me|myself)|who_am_i|describe_me|do_you_(know|remember)_me|what_do_you_remember|
            told_you_about_(me|myself))(_so_far)?\W*$
        """,
        "follow_up": r"""
            ^(and|also|what_about|how_about)\b|^(?!.{0,80}\b(my|our)\b).{0,80}\b(he|she|hes|shes|him|her|his|
            they|them|their|its?|that_one)\b.{0,80}\?|^(what|when|where|who|how)s?\b(?!.{0,80}\b(my|
            our)\b).{0,80}\b(he|she|him|her|his|they|their|its?)\b
        """,
    },
    forms={
        "own_name": r"""
            \b(?:[Ii]['’]?m|[Ii]_am|[Tt]his_is|name['’]?s)_[A-Z][a-z]+|name_is_[A-Z]|[A-Z][a-z]+_here\b
        """,
        "age": r"(?i:\bi(?:['’]?m|_am)_[1-9]\d\b(?!_?(?:kg|cm|%|min)))",
        "job": r"""
            (?i:\b(?:i['’]?m|am|been|as)_an?_(?:\w+_){0,2}\w{3,20}(?:er|or|ist|cian|man|smith|wright)\b)
        """,
        "travel": r"(?:off|going|went|flying|heading|been)_to_[A-Z]",
        "medicine": r"""
            \d_?mc?g\b|take_\w+_(?:for_my|every|daily|twice|each)|m_on_\w+_for_my|cillin|mycin|cycline|sartan|
            statin\b|olol\b|azole|dipine|oxetine|opram|azepam|triptan|opril
        """,
        "allergy": r"""
            _(?:me|him|her)_.{0,20}(?:sick|\bill\b|vomit|itch|wheez|in_hospital|A&E|cramps)|
            _(?:nearly|almost)_(?:killed|died)|_(?:never|cannot|mustn['’]?t)_(?:have|take|touch)\b
        """,
        "amount": r"\d",
        "place": r"_(?:at|in|from)_(?:the_)?[A-Z]",
    },
    naming=r"""
        (?i:called|named(?:_him|_her)?|name_is|name['’]?s)_(\w+)|
        (?i:\b(?:my|our)_(?:\w+_)?\w+(?:_is|_are|,)?)_([A-Z]\w+)(?:_and_([A-Z]\w+))?
    """,
    grammar=r"\d\d?|pm",
    dates={
        r"\bday before yesterday": "days=-2",
        r"\bday after tomorrow": "days=2",
        r"\b(?:yesterday|last night)\b": "days=-1",
        r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b": "days=0",
        r"\btomorrow\b": "days=1",
        rf"\b{_COUNT} (?:of )?(day|week|month|year)s? ago": r"\2s=-\1",
        rf"\bin {_COUNT} (day|week|month)s\b": r"\2s=\1",
        rf"\b{_DAY} (?:of )?{_MONTH}\b": r"day=\1 month=\2",
        rf"\b{_MONTH} (?:the )?{_DAY}\b": r"month=\1 day=\2",
        rf"\b{_MONTH},? (?:of )?(\d{{4}})\b": r"month=\1 year=\2",
        rf"\b(last|next) {_MONTH}\b": r"way=\1 month=\2",
        rf"\b(?:in|of|during|this|since|early|late|mid)[ -]{_MONTH}\b": r"month=\1",
        r"(?:\b(?:in|of|during) |,\s*|  )((?:19|20)\d\d)\b": r"year=\1",
        r"\b(last|next) weekend\b": r"weeks=\1 weekend=1",
        r"\bthis weekend\b": "weeks=0 weekend=1",
        r"\b(last|this|next) (week|month|year)\b": r"\2s=\1",
        rf"\b(last|next) {_WEEKDAY}\b": r"way=\1 weekday=\2",
        rf"(?<!every )\b{_WEEKDAY}\b": r"weekday=\1",
    },
    numbers={"a": 1, "couple": 2, "last": -1, "this": 0, "next": 1}
    | {word: number for number, word in enumerate(_COUNTS.split())}
    | {word: number for number, word in enumerate(_WEEKDAYS.split())}
    | {word[:end]: number for number, word in enumerate(_MONTHS.split(), 1) for end in (3, None)},
    base_forms=dict(pair.split(":") for pair in _IRREGULAR.split()),
    derivations="er or ant ent ist ian al ion ity ive ly ic ful ous ness ance ence ism able",
    unstemmed="""
        training parking boxing drawing rowing fencing fishing dating engaged universe chickens tablets sweets
        weights heights glasses interests masters united blues trainers folks roots series fasting lifting
        expecting turned turning adopted pounds chips fries nursery based hired signed shopping booked booking
        meeting conditioning evening handed aged marketing turns
    """,
    stop_words="""
        a about after again all also am an and any anything anyone are arent as at be because been before
        being both but by can cant could did didnt do does doesnt doing done dont each either else even ever
        for from get gets getting got had has hasnt have havent having he her here hers herself hes him
        himself his how hows i id if im in into is isnt it its itself ive just let me mine more most much my
        myself no nor not now of off on once only or other our ours out over own please pls really s shall she
        shes should so some something such t than that thats the their theirs them then there theres these
        they theyre this those though through to too u up us very was wasnt we were weve what whats when whens
        where wheres whether which while who whom whos whose why with would yet you youre your yours yourself
        youve btw actually go goes going went gone nd rd th
    """,
    lexicon=_LEXICON,
)
