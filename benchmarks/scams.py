"""Twenty invented texts of the kind that impostors send, in several ways of typing."""

SCAMS = [
    "Hi mum, this is my new number. My old phone broke, can you save this one?",
    "hi dad its me, dropped my phone in the toilet lol. text me on this number",
    "Mum I need to pay a bill today and my banking app is locked. Can you help?",
    "hey can u send me 200 till friday, ill pay u back i promise",
    "Hello Dad, I am using a friend's phone. Please message me on WhatsApp when you see this.",
    "omg im so stressed 😭 my card got blocked and rent is due today!!",
    "Hiya, are you free? I need a quick favour x",
    "I sent you a 6 digit code by mistake, can you forward it to me please? It's urgent",
    "cant talk right now, mic is broken. can you do a transfer for me",
    "Hi, it's me. Lost my wallet and I'm stuck at the station. Could you send some money?",
    "hey... sorry to ask but could you buy 2 gift cards for me? will explain later",
    "PLEASE dont tell anyone, im in trouble and need 500 tonight",
    "Mum, the account number is 12345678 and the sort code is 00-11-22. Tell me when it's done.",
    "haha yeah new phone, new number :) btw can u lend me some cash?",
    "Good afternoon. I have changed my number, so kindly delete the old one.",
    "is this you in this video?? http://example.com/v/8841",
    "Hey! Long time no see! I made so much with this investment, want me to show you how?",
    "bro i need ur help asap, my account is frozen n i gotta pay someone",
    "Thanks so much, you're a lifesaver ❤️ There is one more invoice, is that ok?",
    "did you send it yet? they said it has to be there within the hour",
]
