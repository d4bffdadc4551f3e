package orca.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import orca.cad.Zxids;
import org.junit.jupiter.api.Test;

class TokenTest {
    private final Token token = new Token(Zxids.of(3, 17), Zxids.of(2, Zxids.MAX_COUNTER));
    private final String text = token.toText();

    @Test
    void isShortAndSafeInAUrl() {
        assertThat(text).hasSize(33).matches("[A-Za-z0-9._-]+");
        assertThat(Token.parse(text)).isEqualTo(token);
    }

    @Test
    void anyCutOrChangedCharacterIsNoticed() {
        for (int i = 0; i < text.length(); i++) {
            String cut = text.substring(0, i);
            String changed = cut + (text.charAt(i) == 'A' ? 'B' : 'A') + text.substring(i + 1);
            assertThatThrownBy(() -> Token.parse(cut)).hasMessageContaining("not a token");
            assertThatThrownBy(() -> Token.parse(changed)).hasMessageContaining("not a token");
        }
    }
}
