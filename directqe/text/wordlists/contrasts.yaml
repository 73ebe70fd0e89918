# Model-written. By language: groups of words, parted by commas, in which any two differ plainly in meaning. A word
# also stands for the forms that add an ending to it. `numerals` count from two, `ordinals` and `months` from one.
en:
  numerals: two three four five six seven eight nine ten eleven twelve
  negative_prefixes: un in im dis il ir
  ordinals: first second third fourth fifth sixth seventh eighth ninth tenth
  months: January February March April May June July August September October November December
  measures: >-
    Monday Tuesday Wednesday Thursday Friday Saturday Sunday, spring summer autumn winter, yesterday today tomorrow,
    minute hour day week month year decade century, daily weekly monthly annually, morning evening night,
    meter kilometer centimeter mile inch, metre kilometre millimetre mile, km cm mm miles feet, kg mg tons, ml litres,
    gram kilogram milligram ton, dollar euro pound rupee, hundred thousand million billion, KB MB GB,
    Celsius Fahrenheit, twenty thirty forty fifty
  opposites: >-
    north south, east west, northern southern, eastern western, left right, above below, before after, inside outside,
    upper lower, top bottom, front back, forward backward, up down, over under, internal external, near far,
    big small, large small, huge tiny, high low, long short, tall short, wide narrow, deep shallow, thick thin,
    heavy light, strong weak, fast slow, quickly slowly, rapid slow, hot cold, warm cool, wet dry, hard soft,
    difficult easy, simple complex, good bad, better worse, best worst, well badly, great terrible, excellent poor,
    rich poor, cheap expensive, new old, young old, modern ancient, early late, earlier later, first last,
    previous next, past future, former current, initial final, oldest newest, more less, more fewer, most least,
    many few, much little, majority minority, major minor, maximum minimum, all some, always never, often rarely,
    usually seldom, frequently rarely, common rare, everyone nobody, everything nothing, full empty, complete partial,
    same different, similar different, true false, correct wrong, real fake, positive negative, public private,
    safe dangerous, safety danger, healthy sick, alive dead, life death, born died, live die, survived died,
    happy sad, glad sorry, love hate, friend enemy, ally enemy, friendly hostile, peace war, peaceful violent,
    victory defeat, win lose, won lost, winner loser, winning losing, success failure, succeed fail, passed failed,
    gain loss, profit loss, found lost, advantage drawback, benefit harm, help hinder, improve worsen,
    improved worsened, increase decrease, increased reduced, increasing decreasing, rise fall, rose fell,
    rising falling, raise lower, raised lowered, grow shrink, grew shrank, growth decline, expand contract,
    strengthen weaken, accelerate delay, add remove, added removed, include exclude, including excluding,
    import export, input output, upload download, enable disable, activate deactivate, lock unlock, show hide,
    shown hidden, visible hidden, open close, opened closed, open closed, opening closing, start stop, start finish,
    begin end, began ended, beginning end, started ended, continue stop, continued stopped, create destroy,
    created destroyed, built demolished, founded dissolved, established abolished, save delete, saved deleted,
    keep discard, accept reject, approve reject, approved rejected, agree refuse, agreed refused, allow forbid,
    allowed prohibited, permit ban, confirm deny, confirmed denied, admitted denied, support oppose,
    supported opposed, supporter opponent, praise criticism, praised criticized, attack defend, encourage discourage,
    encouraged discouraged, prevent cause, prevented caused, protect threaten, reward punish, guilty innocent,
    convicted acquitted, arrested released, captured freed, hired fired, appointed dismissed, joined left,
    arrive depart, arrived departed, arrival departure, enter exit, entered left, came went, buy sell, bought sold,
    buyer seller, give take, gave took, send receive, sent received, lend borrow, push pull, ask answer,
    question answer, remember forget, remembered forgot, married divorced, united divided, together apart,
    combined separated, advance retreat, advanced retreated, present absent, presence absence, required optional,
    mandatory voluntary, permanent temporary, automatic manual, online offline, ascending descending, active passive,
    free paid, local global, domestic foreign, national foreign, urban rural, civil military, natural artificial,
    general specific, senior junior, superior inferior, vertical horizontal, bright dark, clean dirty, loud quiet,
    sweet bitter, beautiful ugly, important trivial, serious mild, severe mild, famous unknown, useful useless,
    interesting boring, smart stupid, kind cruel, polite rude, brave cowardly, optimistic pessimistic, hope fear,
    truth lie, problem solution, supply demand, income expense, man woman, men women, male female, boy girl,
    father mother, son daughter, brother sister, husband wife, king queen, child adult, children adults,
    black white, red green blue yellow
  related: >-
    cat dog horse cow sheep pig rabbit, lion tiger bear wolf elephant monkey, bird fish snake frog, duck eagle owl,
    apple banana grape lemon peach, potato carrot onion tomato, bread rice cheese meat soup cake, sugar salt pepper,
    water milk wine beer coffee tea oil, breakfast lunch dinner, gold silver iron copper, wood stone glass plastic,
    car bus train ship bicycle airplane, road bridge tunnel railway, airport station harbour, knife spoon fork,
    school hospital church prison hotel museum library factory theatre, kitchen bedroom bathroom garden,
    door window wall roof floor, table chair bed shelf, shirt coat hat shoe glove, bottle box basket bag,
    river lake sea, mountain valley forest desert island, city village, rain snow wind fog, sun moon, tree flower grass,
    head hand foot knee shoulder, eye ear nose mouth, heart lung liver kidney brain skin, fever cough headache,
    doctor teacher lawyer soldier farmer driver priest, poet painter singer actor, president judge bishop mayor,
    uncle cousin grandfather nephew, student employee customer patient, army navy police, court parliament bank,
    book film song letter newspaper, music history science religion, piano guitar violin drum, football tennis chess,
    phone computer camera printer, password username address, file folder, image video, row column, price weight size,
    colour shape, circle square triangle, read write, eat drink, sit stand, walk swim, sing dance, laugh cry,
    sleep work, cook wash, copy move rename, edit print, eating drinking, sitting standing, running swimming
de:
  numerals: zwei drei vier fünf sechs sieben acht neun zehn elf zwölf
  negative_prefixes: un
  months: Januar Februar März April Mai Juni Juli August September Oktober November Dezember
  measures: >-
    Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag, Minuten Stunden Tage Wochen Monate Jahre,
    Meter Kilometer Zentimeter Meilen, Euro Dollar Pfund, Millionen Milliarden, erst zweit dritt viert
  opposites: >-
    Norden Süden, Osten Westen, nördlich südlich, östlich westlich, links rechts, oben unten, vor nach, über unter,
    groß klein, größer kleiner, größt kleinst, hoch niedrig, höher niedriger, lang kurz, stark schwach,
    schnell langsam, gut schlecht, besser schlechter, neu alt, jung alt, früh spät, erst letzt, mehr weniger,
    viel wenig, immer nie, oft selten, voll leer, richtig falsch, positiv negativ, öffentlich privat, reich arm,
    sicher gefährlich, schwer leicht, warm kalt, teuer billig, gleich verschieden, Freund Feind, Krieg Frieden,
    Sieg Niederlage, gewann verlor, gewonnen verloren, gewinnen verlieren, Gewinn Verlust, stieg sank, steigen sinken,
    erhöht gesenkt, Anfang Ende, begann endete, öffnen schließen, geöffnet geschlossen, erlaubt verboten,
    hinzufügen entfernen, speichern löschen, aktivier deaktivier, kaufen verkaufen, geboren gestorben, Leben Tod,
    angenommen abgelehnt, Mann Frau, Männer Frauen, Vater Mutter, Sohn Tochter, schwarz weiß
es:
  numerals: dos tres cuatro cinco seis siete ocho nueve diez
  negative_prefixes: in im des
  months: enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
  measures: lunes martes jueves viernes, minutos horas días meses años
  opposites: >-
    antes después, más menos, mayor menor, máxim mínim, nuev antigu, primer últim, anterior siguiente, abrir cerrar,
    añadir eliminar, guardar borrar, mostrar ocultar, públic privad, alt baj, buen mal, siempre nunca, aceptar rechazar
fr:
  numerals: deux trois quatre cinq six sept huit neuf dix
  negative_prefixes: in im dés dé
  months: janvier février mars avril mai juin juillet août septembre octobre novembre décembre
  measures: lundi mardi jeudi vendredi, minutes heures jours mois ans
  opposites: >-
    avant après, plus moins, supérieur inférieur, maximum minimum, nouveau ancien, premier dernier, précédent suivant,
    ouvrir fermer, ajouter supprimer, afficher masquer, public privé, grand petit, bon mauvais, accepter refuser
ru:
  numerals: два три четыре пять шесть семь восемь девять десять
  negative_prefixes: не
  months: января февраля марта апреля мая июня июля августа сентября октября ноября декабря
  measures: минут часов дней недель месяцев лет
  opposites: >-
    до после, больше меньше, более менее, нов стар, перв последн, хорош плох, высок низк, всегда никогда, много мало,
    открыть закрыть, добавить удалить, показать скрыть, включ отключ, начало конец, друг враг, можно нельзя
zh:
  numerals: 二 三 四 五 六 七 八 九 十
  measures: 年 月 日, 分钟 小时 天 周, 星期一 星期三 星期五 周日, 米 公里 厘米 英里, 美元 欧元 英镑, 万 亿, 第一 第二 第三
  opposites: >-
    北部 南部, 东部 西部, 北 南, 东 西, 左 右, 之前 之后, 前 后, 以上 以下, 内部 外部, 大 小, 最大 最小, 高 低, 最高 最低, 长 短,
    多 少, 许多 少数, 好 坏, 新 旧, 快 慢, 早期 晚期, 最初 最后, 强大 弱小, 容易 困难, 简单 复杂, 正确 错误, 相同 不同, 安全 危险,
    公开 秘密, 有效 无效, 合法 非法, 成功 失败, 胜利 失败, 赢得 输掉, 增加 减少, 提高 降低, 上升 下降, 扩大 缩小, 开始 结束, 继续 停止,
    打开 关闭, 添加 删除, 显示 隐藏, 启用 禁用, 允许 禁止, 支持 反对, 接受 拒绝, 同意 拒绝, 承认 否认, 进入 离开, 购买 出售, 出生 去世,
    建立 摧毁, 进攻 撤退, 喜欢 讨厌, 朋友 敌人, 战争 和平, 男子 女子, 父亲 母亲, 儿子 女儿, 丈夫 妻子, 黑色 白色
