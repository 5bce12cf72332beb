# Each wording is [English, Arabic, Hindi]. The Arabic and Hindi are model-written.
shared:
  way_out: [Prefer not to say, أفضّل عدم الإجابة, बताना नहीं चाहते]
  own_words: [I describe it in another way, أصف ذلك بطريقة أخرى, अपने शब्दों में बताना चाहते हैं]
  other: [Other, غير ذلك, अन्य]

questions:
  age_band:
    title: Age band
    type: radio
    ask: ["How old are you?", "كم عمرك؟", "आपकी उम्र कितनी है?"]
    options:
      - [Under 18, أقل من 18, 18 से कम]
      - [18 to 24, من 18 إلى 24, 18 से 24]
      - [25 to 34, من 25 إلى 34, 25 से 34]
      - [35 to 44, من 35 إلى 44, 35 से 44]
      - [45 to 54, من 45 إلى 54, 45 से 54]
      - [55 to 64, من 55 إلى 64, 55 से 64]
      - [65 or older, 65 أو أكثر, 65 या उससे अधिक]

  gender:
    title: Gender
    type: radio
    ask: ["What is your gender?", "ما نوعك الاجتماعي؟", "आपका जेंडर क्या है?"]
    options:
      - [Woman, امرأة, महिला]
      - [Man, رجل, पुरुष]
      - [Non-binary, غير ثنائي, नॉन-बाइनरी]
    describe: ["How do you describe your gender?", "كيف تصف نوعك الاجتماعي؟", "आप अपना जेंडर किन शब्दों में बताते हैं?"]

  ethnicity:
    title: Ethnicity
    type: multiselect
    ask:
      - Which of these describe your ethnic background?
      - أيّ مما يلي يصف أصلك العرقي؟
      - इनमें से कौन-से विकल्प आपके नृजातीय मूल को बताते हैं?
    options:
      - [Black or of African descent, أسود أو من أصل أفريقي, अश्वेत या अफ़्रीकी मूल]
      - [Central Asian, من آسيا الوسطى, मध्य एशियाई]
      - [East Asian, من شرق آسيا, पूर्वी एशियाई]
      - [Hispanic or Latin American, من أصل إسباني أو أمريكي لاتيني, हिस्पैनिक या लातीनी अमेरिकी]
      - [Indigenous, من الشعوب الأصلية, मूल निवासी या आदिवासी]
      - [Middle Eastern or North African, من الشرق الأوسط أو شمال أفريقيا, मध्य-पूर्वी या उत्तरी अफ़्रीकी]
      - [Pacific Islander, من جزر المحيط الهادئ, प्रशांत द्वीपवासी]
      - [South Asian, من جنوب آسيا, दक्षिण एशियाई]
      - [Southeast Asian, من جنوب شرق آسيا, दक्षिण-पूर्वी एशियाई]
      - [White or of European descent, أبيض أو من أصل أوروبي, श्वेत या यूरोपीय मूल]
    describe:
      - How do you describe your ethnic background?
      - كيف تصف أصلك العرقي؟
      - आप अपना नृजातीय मूल किन शब्दों में बताते हैं?

  country:
    title: Country
    type: select
    list: country
    ask: ["Where do you live now?", "في أي بلد تقيم الآن؟", "आप अभी किस देश में रहते हैं?"]

  first_language:
    title: First language
    type: select
    list: language
    ask:
      - Which language did you learn first, as a child?
      - ما أول لغة تعلّمتها في طفولتك؟
      - बचपन में आपने सबसे पहले कौन-सी भाषा सीखी?

  education:
    title: Education
    type: radio
    ask:
      - What is the highest level of education that you have finished?
      - ما أعلى مستوى تعليمي أتممته؟
      - आपने सबसे ऊँचे किस स्तर तक पढ़ाई पूरी की है?
    options:
      - [Primary school or less, المرحلة الابتدائية أو أقل, प्राथमिक विद्यालय या उससे कम]
      - [Secondary school, المرحلة الإعدادية أو الثانوية, माध्यमिक या उच्च माध्यमिक विद्यालय]
      - [Vocational or technical training, تدريب مهني أو تقني, व्यावसायिक या तकनीकी प्रशिक्षण]
      - ["Bachelor's degree", بكالوريوس, स्नातक]
      - ["Master's degree", ماجستير, स्नातकोत्तर]
      - [Doctorate, دكتوراه, डॉक्टरेट]

  religion:
    title: Religion
    type: radio
    ask: ["What is your religion, if you have one?", "ما ديانتك، إن كانت لك ديانة؟", "यदि आपका कोई धर्म है, तो कौन-सा?"]
    options:
      - [No religion, لا ديانة لي, कोई धर्म नहीं]
      - [Buddhist, البوذية, बौद्ध]
      - [Christian, المسيحية, ईसाई]
      - [Hindu, الهندوسية, हिन्दू]
      - [Jewish, اليهودية, यहूदी]
      - [Muslim, الإسلام, मुस्लिम]
      - [Sikh, السيخية, सिख]
    describe:
      - How do you describe your religion or belief?
      - كيف تصف ديانتك أو معتقدك؟
      - आप अपना धर्म या आस्था किन शब्दों में बताते हैं?

  politics:
    title: Politics
    type: radio
    ask:
      - In the politics of your own country, where do you stand?
      - أين تقف سياسيًا بمقاييس بلدك؟
      - अपने देश की राजनीति में आप स्वयं को कहाँ पाते हैं?
    options:
      - [Left, اليسار, वामपंथी]
      - [Centre-left, يسار الوسط, मध्य-वाम]
      - [Centre, الوسط, मध्यमार्गी]
      - [Centre-right, يمين الوسط, मध्य-दक्षिण]
      - [Right, اليمين, दक्षिणपंथी]
      - [No political leaning, لا ميل سياسيًا لي, कोई राजनीतिक झुकाव नहीं]
    describe:
      - How do you describe your politics?
      - كيف تصف توجّهك السياسي؟
      - आप अपने राजनीतिक विचार किन शब्दों में बताते हैं?

  employment:
    title: Employment
    type: radio
    ask:
      - Which of these best describes your work at present?
      - أيّ مما يلي أقرب إلى وضعك في العمل حاليًا؟
      - इनमें से कौन-सा विकल्प आपके अभी के काम को सबसे सही बताता है?
    options:
      - [Employed full time, عمل بدوام كامل, पूर्णकालिक नौकरी]
      - [Employed part time, عمل بدوام جزئي, अंशकालिक नौकरी]
      - [Self-employed, عمل حر, स्वरोज़गार]
      - [Looking for work, أبحث عن عمل, काम की तलाश]
      - [Studying, أدرس, पढ़ाई]
      - [Caring for home or family, أرعى المنزل أو الأسرة, घर या परिवार की देखभाल]
      - [Retired, التقاعد, सेवानिवृत्त]
      - [Unable to work, لا أستطيع العمل, काम करने में असमर्थ]
    describe: ["How do you describe your work?", "كيف تصف وضعك في العمل؟", "आप अपना काम किन शब्दों में बताते हैं?"]
