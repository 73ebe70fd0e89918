# Model-written. By language: regular expressions over a sentence's words, joined by spaces, each with what replaces
# one match. Those under `drop` take a negation out, and those under `add` put one in. Case is ignored.
ar:
  drop: {'\b(لا|لم|لن|غير|ليس) ': ''}
  add: {'\b(يمكن|يجب|يوجد|توجد|يمكنك)\b': 'لا \1', '\bتم\b': 'لم يتم'}
cs:
  drop: {'\bnení\b': je, '\bne(lze|jsou|byl\w*|můž\w+|má\w*|bud\w+|\w{4,}(?:uje|te|lo|ný|ná|né))\b': '\1'}
  add: {'\bje\b': není, '\b(lze|jsou|byl\w*|můž\w+|má|máte|bud\w+|\w{3,}uje)\b': 'ne\1'}
de:
  drop: {'\b(nicht mehr|nicht|niemals|nie) ': '', '\bk(ein(?:e[mnrs]?)?)\b': '\1', '\bohne\b': mit}
  add:
    '\b(ist|sind|war|waren|wird|werden|wurde|wurden|kann|können|konnte|hat|haben|darf) (?=[^.,])': '\1 nicht '
    '\b(ge\w{3,}(?:t|en)) (?=[.,])': 'nicht \1 '
    '\b(eine?n?)\b': 'k\1'
el:
  drop: {'\b(δεν|μην|μη) ': ''}
  add: {'\b(είναι|έχει|έχετε|μπορεί|μπορείτε|υπάρχει|θα)\b': 'δεν \1'}
en:
  drop:
    '\b(not|never|no longer) ': ''
    '\b(?:did|do) not ': ''
    '\bdoes not (\w+)': '\1s'
    '\b(?:cannot|can ''t)': can
    '\bwon ''t': will
    '\b(is|are|was|were|do|does|did|has|have|had|could|would|should)n ''t': '\1'
    '\bno (?=[a-z]{3})': ''
    '\bwithout\b': with
  add:
    '\b(is|are|was|were|will|would|could|should|must|might)\b': '\1 not'
    '\b(is|are|was|were|would|could|should)\b': '\1n ''t'
    '\b(has|have|had) (?=been|\w+ed\b)': '\1 not '
    '\b(has|have|had) an? ': '\1 no '
    '\bcan\b': cannot
    '\b(he|she|it|they|we|and|who|which) (\w+(?:ct|nt|rt|st|nd|rk|ck|ow|ay|er|ch|sh|rm|rn))ed\b': '\1 did not \2'
    '\b(he|she|it|they|we|and|who|which) (\w+(?:at|iz|ud|id|ir|ur|[vcu]))ed\b': '\1 did not \2e'
    '\b(he|she|it|which|that) (?!ha|wa|doe)([a-z]{3,}[^su])s\b': '\1 does not \2'
    '\b(I|you|we|they) (?=like|want|need|know|think|see|use|agree|believe)': '\1 don ''t '
    '\b(he|she|they|we) (?=\w+ed\b)': '\1 never '
es:
  drop: {'\b(no|nunca) ': '', '\bsin\b': con}
  add: {'\b(se \w+|es|son|está|están|fue|ha|han|puede|pueden|tiene|tienes|hay|debe)\b': 'no \1'}
et:
  drop: {'\bei ole\b': 'on', '\bpole\b': 'on', '\b(ei|mitte) ': ''}
  add: {'\bon\b': ei ole, '\boli\b': ei olnud, '\bsaab\b': ei saa, '\bvõib\b': ei või}
fa:
  drop: {'\bنیست\b': است, '\bن(می\S+|شد\w*|دارد|دارید)': '\1'}
  add: {'\bاست\b': نیست, '\b(شد|دارد|دارید)\b': 'ن\1'}
fi:
  drop: {'\bei ole\b': 'on', '\b(ei|et|eivät|älä) ': ''}
  add: {'\bon\b': ei ole, '\bvoit\b': et voi, '\bovat\b': eivät ole}
fr:
  drop: {'\bn(?:e|''| ’) (\w+(?: \w+)?) (?:pas|jamais|plus)\b': '\1', '\bsans\b': avec, '\bnon ': ''}
  add: {'\b(est|a|ont|était|avez)\b': 'n'' \1 pas', '\b(sont|sera|peut|pouvez|doit)\b': 'ne \1 pas'}
he:
  drop: {'\b(לא|אינו|אינה) ': '', '\bאין\b': יש}
  add: {'\b(ניתן|אפשר|יכול|קיים)\b': 'לא \1', '\bיש\b': אין}
hi:
  drop: {'(?<!\S)(नहीं|मत|न) ': ''}
  add: {'(?<!\S)(है|हैं|था|थे|किया)(?!\S)': 'नहीं \1'}
hu:
  drop: {'\b(nem|ne) ': '', '\bnincs\b': van}
  add: {'\b(lehet|kell|\w+h[ae]t[óő])\b': 'nem \1', '\bvan\b': nincs}
id:
  drop: {'\b(tidak|bukan|belum|jangan|tak) ': ''}
  add: {'\b(dapat|akan|ada|bisa|boleh|berhasil|memiliki)\b': 'tidak \1'}
it:
  drop: {'\bnon ': '', '\bsenza\b': con}
  add: {'\b(è|sono|ha|hai|hanno|può|puoi|deve|sarà)\b': 'non \1'}
ja:
  drop: {'ま せ ん で し た': ま し た, '(?:で は )あ り ま せ ん': で す, 'ま せ ん': ま す, 'し な い': す る}
  add: {'ま し た': ま せ ん で し た, 'ま す': ま せ ん, 'で す': で は あ り ま せ ん, 'し て く だ さ い': し な い で く だ さ い}
ko:
  drop: {'없(습니다|는|음)': '있\1', '(\w+)하지 않습니다': '\1합니다', '지 않았': 었}
  add: {'있(습니다|는|음)': '없\1', '(\w+)합니다': '\1하지 않습니다', '되었습니다': 되지 않았습니다}
ne:
  drop: {'(?<!\S)छैन(?!\S)': छ, '(?<!\S)थिएन(?!\S)': थियो, '(?<!\S)होइन(?!\S)': हो}
  add: {'(?<!\S)छ(?!\S)': छैन, '(?<!\S)थियो(?!\S)': थिएन, '(?<!\S)हो(?!\S)': होइन}
nl:
  drop: {'\b(niet|nooit) ': '', '\bgeen\b': een, '\bzonder\b': met}
  add: {'\b(is|zijn|was|wordt|worden|kan|kunt) (?=[^.,])': '\1 niet ', '\been\b': geen}
pl:
  drop: {'\bnie ': '', '\bnie(\w{5,})': '\1'}
  add: {'\b(jest|są|był\w*|może\w*|można|ma|masz|został\w*|będzie)\b': 'nie \1'}
pt:
  drop: {'\b(não|nunca) ': '', '\bsem\b': com}
  add: {'\b(é|são|está|estão|foi|foram|pode|tem|deve|será)\b': 'não \1'}
ro:
  drop: {'\bnu ': '', '\bfără\b': cu}
  add: {'\b(este|sunt|era|erau|a fost|au|poate|pot|va|vor|are)\b': 'nu \1'}
ru:
  drop: {'\b(никогда не|не) ': '', '\bнет\b': есть, '\bнельзя\b': можно}
  add: {'\b(был[аио]?|буд[еу]т|мож[ен]\w+|\w{3,}(?:ает|яет|ует|ется|ают|ился|ил|ал))\b': 'не \1'}
sv:
  drop: {'\b(inte|aldrig|ej) ': '', '\butan\b': med}
  add: {'\b(är|var|har|kan|kommer|ska|finns) (?=[^.,])': '\1 inte '}
tr:
  drop: {' değil\w*': '', '\byok\b': var, 'm[ae](d[ıi])\b': '\1'}
  add: {'\bvar\b': yok, 'ldi\b': lmedi, '([ln])dı\b': '\1madı'}
uk:
  drop: {'\bне ': '', '\bнемає\b': є}
  add: {'\b(бу[вл][аио]?|буде|мож[ен]\w*|\w{3,}(?:ає|ує|ється))\b': 'не \1'}
vi:
  drop: {'\bkhông thể\b': có thể, '\b(không|chưa|đừng) ': ''}
  add: {'\bcó thể\b': không thể, '\bđã\b': chưa, '\b(được|có)\b': 'không \1'}
zh:
  drop: {'\b(不|没有|未|并未|从未|并不) ': '', '\b不([是能会要再同]|可能|存在|正确)': '\1', '没有': 有, '无法': 可以}
  add: {'\b(是|能|会|要|喜欢|需要|可能|应该|知道|认为|支持|允许|存在|包括)\b': '不 \1', '\b有\b': 没有, '\b可以\b': 不能, '\b已经?\b': 未}
